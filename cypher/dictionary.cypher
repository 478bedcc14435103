// The strengths of words, learned from the dataset's reviews.
MATCH (marker:RecGeneration {generation: $generation})
RETURN marker.dictionary AS dictionary
