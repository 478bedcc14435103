// The last step of a sweep.
MATCH (marker:RecGeneration {generation: $generation})
DETACH DELETE marker
