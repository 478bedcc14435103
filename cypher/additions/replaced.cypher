// A dataset's replaced generations, which may still have the operator's additions on them.
MATCH (marker:RecGeneration {dataset: $dataset, replaced: true})
RETURN marker.generation AS generation
