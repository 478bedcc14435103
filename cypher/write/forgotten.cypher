// The hashes of the users who were erased.
MATCH (marker:RecGeneration {generation: $generation})
RETURN coalesce(marker.forgotten, []) AS forgotten
