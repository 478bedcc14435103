// Whoever rated one of the given items, by id: the candidate neighbors for the papers' methods.
CALL () {
  UNWIND $keys AS key
  MATCH (item:RecItem {generation: $generation, key: key})<-[:RATED]-(rater)
  USING INDEX item:RecItem(generation, key)
  RETURN rater
  UNION
  MATCH (rater:RecUser {generation: $generation}) WHERE rater.id IN $also
  RETURN rater
}
WITH rater WHERE rater.ratings <= $heavy
WITH rater ORDER BY rater.id LIMIT $limit
RETURN collect(rater.id) AS ids, collect(rater.profile) AS profiles
