// What others have added to these nodes: labels, properties, edges, and properties of our edges.
// $ours holds our properties by label and by type, and $ends the label at which each type ends.
UNWIND $nodes AS row
MATCH (node) WHERE elementId(node) = row[2]
WITH row, node, [label IN labels(node) WHERE label <> row[0]] AS labels,
     [name IN keys(node) WHERE NOT name IN $ours[row[0]]] AS names
CALL (row, node) {
  MATCH (node)-[edge]-(other)
  WITH edge, other, startNode(edge) = node AS outgoing, type(edge) AS type
  WITH edge, other, outgoing, type, coalesce(other.generation = $generation AND CASE
    WHEN outgoing THEN $starts[type] = row[0] AND $ends[type] IN labels(other)
    ELSE $ends[type] = row[0] AND $starts[type] IN labels(other)
  END, false) AS own
  WHERE NOT own OR (outgoing AND any(name IN keys(edge) WHERE NOT name IN $ours[type]))
  RETURN collect([
    elementId(edge), elementId(startNode(edge)), elementId(endNode(edge)),
    CASE WHEN own THEN [name IN keys(edge) WHERE NOT name IN $ours[type]] END,
    CASE WHEN own THEN [$ends[type], other.id, elementId(other)] END
  ]) AS edges
}
WITH row, labels, names, edges WHERE size(labels) + size(names) + size(edges) > 0
RETURN row AS node, labels, names, edges
