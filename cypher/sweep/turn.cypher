// Begins each step of a sweep, so that two sweepers take turns.
MATCH (marker:RecGeneration {generation: $generation})
SET marker.locked = true
REMOVE marker.locked
