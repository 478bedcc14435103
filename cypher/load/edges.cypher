// A batch of new edges of one type. $from and $to are positions in the two lists of nodes.
WITH COLLECT {
  UNWIND $sources AS source MATCH (node) WHERE elementId(node) = source RETURN node
} AS users, COLLECT {
  UNWIND $targets AS target MATCH (node) WHERE elementId(node) = target RETURN node
} AS others
UNWIND range(0, size($from) - 1) AS at
WITH users[$from[at]] AS user, others[$to[at]] AS other, at
CREATE (user)-[edge:$($type)]->(other)
SET edge = $properties[at]
