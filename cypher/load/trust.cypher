// A batch of new trust edges. $from and $to are positions in the two lists of nodes.
WITH COLLECT {
  UNWIND $sources AS source MATCH (node) WHERE elementId(node) = source RETURN node
} AS trusters, COLLECT {
  UNWIND $targets AS target MATCH (node) WHERE elementId(node) = target RETURN node
} AS trustees
UNWIND range(0, size($from) - 1) AS at
WITH trusters[$from[at]] AS truster, trustees[$to[at]] AS trustee, at
CREATE (truster)-[:TRUSTS {weight: $weights[at]}]->(trustee)
