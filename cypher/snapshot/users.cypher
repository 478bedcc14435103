// One page of users: the named properties, their number of ratings, and their other edges.
MATCH (user:RecUser {generation: $generation}) WHERE user.id > $after
WITH user ORDER BY user.generation, user.id LIMIT $limit
RETURN collect([
  user.id,
  [name IN $names | user[name]],
  COUNT { (user)-[:RATED]->() },
  [(user)-[edge:TRUSTS|ASKED|SEEN|AVOIDS|MEMBER_OF|INVITED_TO]->(other)
    WHERE other.generation = $generation AND $ends[type(edge)] IN labels(other)
    | [type(edge), other.id, edge.weight, edge.live]]
]) AS page
