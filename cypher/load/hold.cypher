// Begins each batch: a generation cannot be doomed during a batch, nor written once it is doomed.
MATCH (lock:RecLock {name: $lane})
SET lock.locked = true
REMOVE lock.locked
WITH lock
MATCH (marker:RecGeneration {generation: $generation}) WHERE marker.doomed IS NULL
RETURN true AS alive
