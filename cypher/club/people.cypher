// The club as against its crowd: whoever has a token, is in a group, or was added by a write.
MATCH (user:RecUser {generation: $generation})
WHERE user.id IS NOT NULL AND (user.token IS NOT NULL OR user.live OR EXISTS { (user)-[:MEMBER_OF]->() })
WITH user, user.token IS NOT NULL AS invited ORDER BY invited DESC, user.id LIMIT $count
RETURN user.id AS user, invited, COUNT { (user)-[:RATED]->() } AS ratings
