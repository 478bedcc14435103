// What a dataset holds beside its graph.
MATCH (marker:RecGeneration {generation: $generation})
RETURN marker.dictionary AS dictionary, marker.forgotten AS forgotten, marker.source AS source
