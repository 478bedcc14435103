// A replaced generation has nothing of the operator's left, and may be swept.
MATCH (marker:RecGeneration {generation: $generation})
REMOVE marker.replaced
