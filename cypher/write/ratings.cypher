// Give, change or remove ratings. A row is [user, key, value, at, review, live]. A null value
// removes the rating. A null review keeps the stored one, which is returned, and '' removes it.
UNWIND $rows AS row
CALL (row) {
  MATCH (user:RecUser {generation: $generation, id: row[0]})
  MATCH (item:RecItem {generation: $generation, key: row[1]})
  USING INDEX item:RecItem(generation, key)
  WITH user, item, [(user)-[edge:RATED|SEEN]->(item) | edge] AS edges
  WITH user, item, [edge IN edges WHERE type(edge) = 'RATED'][0] AS old, edges
  FOREACH (edge IN [edge IN edges WHERE edge <> old OR old IS NULL OR row[2] IS NULL] | DELETE edge)
  WITH user, item, old WHERE row[2] IS NOT NULL
  WITH user, item, old, nullIf(coalesce(row[4], old.review), '') AS review
  SET old.value = row[2], old.at = row[3], old.review = review, old.live = row[5]
  FOREACH (_ IN CASE WHEN old IS NULL THEN [1] ELSE [] END |
    CREATE (user)-[:RATED {value: row[2], at: row[3], review: review, live: row[5]}]->(item)
  )
  WITH review WHERE row[4] IS NULL AND review IS :: STRING NOT NULL
  RETURN review
}
RETURN collect([row[0], row[1], review]) AS kept
