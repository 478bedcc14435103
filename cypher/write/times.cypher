// When each of these ratings was given, where that is known.
UNWIND $pairs AS pair
MATCH (user:RecUser {generation: $generation, id: pair[0]})
MATCH (item:RecItem {generation: $generation, key: pair[1]})
USING INDEX item:RecItem(generation, key)
CALL (user, item) {
  MATCH (user)-[rated:RATED]->(item) WHERE rated.at IS NOT NULL RETURN rated.at AS at
}
RETURN collect([pair[0], pair[1], at]) AS times
