// Begins each batch: a generation cannot be swept while it is written, nor written once doomed.
MATCH (marker:RecGeneration {generation: $generation})
SET marker.locked = true
REMOVE marker.locked
WITH marker WHERE marker.doomed IS NULL
RETURN true AS alive
