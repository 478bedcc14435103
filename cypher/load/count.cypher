// What a generation really holds.
MATCH (user:RecUser {generation: $generation}) WHERE user.id IS NOT NULL
WITH count(user) AS users,
     sum(COUNT { (user)-[:RATED]->() }) AS ratings,
     sum(COUNT { (user)-[:TRUSTS]->() }) AS trust
RETURN users, ratings, trust, COUNT {
  (item:RecItem {generation: $generation}) WHERE item.id IS NOT NULL
} AS items
