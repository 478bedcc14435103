// Remove some rating edges, make others, and keep the items' figures right.
// An edge starts with the positions of its ends in $users and $items.
WITH COLLECT {
  UNWIND $users AS id
  MATCH (user:RecUser {generation: $generation, id: id})
  RETURN user
} AS users, COLLECT {
  UNWIND $items AS key
  MATCH (item:RecItem {generation: $generation, key: key})
  USING INDEX item:RecItem(generation, key)
  RETURN item
} AS items
CALL (items) {
  UNWIND range(0, size(items) - 1) AS at
  WITH items[at] AS item, $changes[at] AS change
  SET item.raters = item.raters + change[0],
      item.total = item.total + change[1],
      item.approval = item.approval + change[2]
}
CALL (users, items) {
  UNWIND $removed AS edge
  WITH users[edge[0]] AS user, items[edge[1]] AS item
  MATCH (user)-[old:RATED]->(item)
  DELETE old
}
CALL (users, items) {
  UNWIND $added AS edge
  WITH users[edge[0]] AS user, items[edge[1]] AS item, edge
  CREATE (user)-[:RATED {value: edge[2], at: edge[3], review: edge[4], inferred: edge[5]}]->(item)
}
