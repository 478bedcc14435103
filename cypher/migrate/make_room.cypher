// Once, before the migration writes anything: rename the operator's properties whose names format 2
// takes. A whole `year` on an item means the same to both, and stays. Returns the renamed.
MATCH (marker:RecGeneration {generation: $generation, format: 1})
SET marker.format = 2
WITH marker
CALL () {
  MATCH (node:RecUser {generation: $generation}) WHERE node.id IS NOT NULL
  RETURN node, $user AS names
  UNION ALL
  MATCH (node:RecItem {generation: $generation}) WHERE node.id IS NOT NULL
  RETURN node, [name IN $item WHERE name <> 'year' OR NOT node.year IS :: INTEGER] AS names
}
UNWIND [name IN keys(node) WHERE name IN names] AS name
SET node[name + $suffix] = node[name]
REMOVE node[name]
RETURN collect(DISTINCT name) AS renamed
