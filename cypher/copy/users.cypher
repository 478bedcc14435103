// One page of users, with their packed ratings, what they saw or avoid, and whom they trust.
MATCH (user:RecUser {generation: $generation}) WHERE user.id > $after
WITH user ORDER BY user.generation, user.id LIMIT $limit
RETURN collect(
  [
    user.id, user.profile, user.times,
    [
      [(user)-[:SEEN]->(item:RecItem) | item.key],
      [(user)-[:AVOIDS]->(item:RecItem) | item.key],
      coalesce(user.avoidedTags, [])
    ],
    [(user)-[trust:TRUSTS]->(other:RecUser) | [other.id, trust.weight]]
  ]
) AS page
