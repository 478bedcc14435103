// Delete a batch of a generation's nodes.
CALL () {
  MATCH (node:RecGroup {generation: $generation}) WHERE node.id IS NOT NULL RETURN node
  UNION ALL
  MATCH (node:RecUser {generation: $generation}) WHERE node.id IS NOT NULL RETURN node
  UNION ALL
  MATCH (node:RecItem {generation: $generation}) WHERE node.id IS NOT NULL RETURN node
}
WITH node LIMIT $limit
DETACH DELETE node
RETURN count(*) AS deleted
