// All that these users' rating edges hold. A row starts with its user's position in $users.
UNWIND range(0, size($users) - 1) AS at
MATCH (user:RecUser {generation: $generation, id: $users[at]})
WITH at, [
  (user)-[rated:RATED]->(item:RecItem) WHERE item.generation = $generation | rated
] AS edges
RETURN collect([
  at,
  [rated IN edges | endNode(rated).id],
  [rated IN edges | rated.value],
  [rated IN edges | coalesce(rated.at, $noTime)],
  [rated IN edges | rated.live IS NOT NULL],
  CASE WHEN $text THEN [rated IN edges | rated.review] END
]) AS page
