// One page of users, with all that their rating edges hold.
MATCH (user:RecUser {generation: $generation}) WHERE user.id > $after
WITH user ORDER BY user.generation, user.id LIMIT $limit
WITH user, [(user)-[rated:RATED]->() | rated] AS edges
RETURN collect([
  user.id,
  [rated IN edges | endNode(rated).key],
  [rated IN edges | rated.value],
  [rated IN edges | coalesce(rated.at, $noTime)],
  CASE WHEN $text THEN [rated IN edges | rated.review] END
]) AS page
