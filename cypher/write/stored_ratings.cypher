// What is stored of these ratings: [user, key, value, at, whether it is live].
UNWIND $pairs AS pair
MATCH (user:RecUser {generation: $generation, id: pair[0]})
MATCH (item:RecItem {generation: $generation, key: pair[1]})
USING INDEX item:RecItem(generation, key)
CALL (user, item) {
  MATCH (user)-[rated:RATED]->(item) RETURN rated
}
RETURN collect([
  pair[0], pair[1], rated.value, CASE WHEN rated.at IS :: INTEGER THEN rated.at END,
  rated.live IS NOT NULL
]) AS ratings
