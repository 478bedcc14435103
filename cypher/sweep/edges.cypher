// Delete a batch of a generation's edges, going on from the user where the last batch ended.
MATCH (user:RecUser {generation: $generation}) WHERE user.id >= $after
WITH user ORDER BY user.generation, user.id
MATCH (user)-[edge]->()
WITH user, edge LIMIT $limit
DELETE edge
RETURN max(user.id) AS last
