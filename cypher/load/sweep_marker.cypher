// The last step of a sweep.
MATCH (marker:RecGeneration {generation: $generation})
DELETE marker
