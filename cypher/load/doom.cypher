// The generations that no dataset points at, closed to any batch that is still on its way.
MATCH (lock:RecLock) WHERE lock.name IN ['items', 'main', 'second']
SET lock.locked = true
REMOVE lock.locked
WITH count(lock) AS lanes
MATCH (marker:RecGeneration {format: $format})
WHERE NOT EXISTS { (dataset:RecDataset) WHERE dataset.generation = marker.generation }
SET marker.doomed = true
RETURN marker.generation AS generation
