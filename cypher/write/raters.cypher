// Everyone who rated an item.
MATCH (item:RecItem {generation: $generation, key: $key})<-[:RATED]-(rater)
USING INDEX item:RecItem(generation, key)
RETURN collect(rater.id) AS raters
