// These users' reviews of one item.
MATCH (item:RecItem {generation: $generation, key: $key})
USING INDEX item:RecItem(generation, key)
MATCH (user:RecUser {generation: $generation}) WHERE user.id IN $users
WITH user, item
MATCH (user)-[rated:RATED]->(item) WHERE rated.review IS NOT NULL
RETURN user.id AS user, rated.review AS review
