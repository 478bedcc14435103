// Record groups' choices, in order, and how well each served the people present.
UNWIND $evenings AS row
CALL (row) {
  MATCH (group:RecGroup {generation: $generation, id: row.group})
  MATCH (item:RecItem {generation: $generation, id: row.item})
  SET group.evenings = coalesce(group.evenings, 0) + 1, group.changed = $revision
  CREATE (group)-[:CHOSE {evening: group.evenings, at: row.at}]->(item)
  WITH group
  UNWIND row.served AS share
  MATCH (user:RecUser {generation: $generation, id: share[0]})
  CREATE (user)-[:ATTENDED {evening: group.evenings, served: share[1]}]->(group)
}
