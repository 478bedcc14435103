// Everyone who rated an item.
MATCH (item:RecItem {generation: $generation, key: $key})<-[:RATED]-(rater:RecUser)
USING INDEX item:RecItem(generation, key)
WHERE rater.generation = $generation
RETURN collect(DISTINCT rater.id) AS raters
