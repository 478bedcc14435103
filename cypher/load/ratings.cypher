// A batch of new ratings. $from and $to are positions in the two lists of nodes.
WITH COLLECT {
  UNWIND $sources AS source MATCH (node) WHERE elementId(node) = source RETURN node
} AS users, COLLECT {
  UNWIND $targets AS target MATCH (node) WHERE elementId(node) = target RETURN node
} AS items
UNWIND range(0, size($from) - 1) AS at
WITH users[$from[at]] AS user, items[$to[at]] AS item, at
CREATE (user)-[:RATED {
  value: $values[at], at: $times[at], review: $reviews[at], live: $live[at]
}]->(item)
