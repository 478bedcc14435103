// Replace each pair's edge, or remove it where `edge` is null, and keep the item's figures right.
UNWIND $ratings AS row
CALL (row) {
  MATCH (user:RecUser {generation: $generation, id: row.user})
  MATCH (item:RecItem {generation: $generation, key: row.key})
  USING INDEX item:RecItem(generation, key)
  SET item.raters = item.raters + row.raters,
      item.total = item.total + row.total,
      item.approval = item.approval + row.approval
  WITH user, item
  CALL (user, item, row) {
    WITH user, item WHERE row.existed
    MATCH (user)-[old:RATED]->(item)
    DELETE old
  }
  WITH user, item WHERE row.edge IS NOT NULL
  CREATE (user)-[rated:RATED]->(item)
  SET rated = row.edge
}
