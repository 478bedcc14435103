// One page of users, with their packed ratings and whom they trust.
MATCH (user:RecUser {generation: $generation}) WHERE user.id > $after
WITH user ORDER BY user.generation, user.id LIMIT $limit
RETURN collect(
  [user.id, user.profile, [(user)-[trust:TRUSTS]->(other) | [other.id, trust.weight]]]
) AS page
