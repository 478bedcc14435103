// Make, change or remove edges of one type. A row is [user, other, properties], and null properties
// remove the edge. Returns the edges that were there.
UNWIND $rows AS row
CALL (row) {
  MATCH (user:RecUser {generation: $generation, id: row[0]})
  CALL (row) {
    MATCH (other:RecUser {generation: $generation, id: row[1]}) RETURN other
    UNION ALL
    MATCH (other:RecItem {generation: $generation, id: row[1]}) RETURN other
    UNION ALL
    MATCH (other:RecGroup {generation: $generation, id: row[1]}) RETURN other
  }
  WITH user, other WHERE $end IN labels(other)
  WITH user, other, [
    (user)-[edge:TRUSTS|ASKED|SEEN|AVOIDS|MEMBER_OF|INVITED_TO]->(other)
    WHERE type(edge) = $type | edge
  ] AS edges
  WITH user, other, edges, properties(edges[0]) AS before
  SET user.changed = $revision
  FOREACH (_ IN CASE WHEN other:RecItem THEN [] ELSE [1] END | SET other.changed = $revision)
  FOREACH (edge IN CASE WHEN row[2] IS NULL THEN edges ELSE tail(edges) END | DELETE edge)
  FOREACH (edge IN CASE WHEN row[2] IS NULL THEN [] ELSE edges[..1] END | SET edge += row[2])
  FOREACH (_ IN CASE WHEN row[2] IS NULL OR size(edges) > 0 THEN [] ELSE [1] END |
    CREATE (user)-[edge:$($type)]->(other)
    SET edge = row[2]
  )
  RETURN before
}
WITH row, before WHERE before IS NOT NULL
RETURN collect([row[0], row[1], before]) AS before
