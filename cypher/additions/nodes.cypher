// Those of these nodes that exist. $ids holds a list for each label.
CALL () {
  MATCH (node:RecUser {generation: $generation}) WHERE node.id IN $ids.RecUser
  RETURN node, 'RecUser' AS label
  UNION ALL
  MATCH (node:RecItem {generation: $generation}) WHERE node.id IN $ids.RecItem
  RETURN node, 'RecItem' AS label
  UNION ALL
  MATCH (node:RecGroup {generation: $generation}) WHERE node.id IN $ids.RecGroup
  RETURN node, 'RecGroup' AS label
}
RETURN collect([label, node.id, elementId(node)]) AS nodes
