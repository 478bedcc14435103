// Erase users whose ratings are gone, with all their edges. Returns how many of those were trust.
MATCH (user:RecUser {generation: $generation}) WHERE user.id IN $users
WITH user, COUNT { (user)-[:TRUSTS]-(:RecUser {generation: $generation}) } AS trust
DETACH DELETE user
RETURN sum(trust) AS trust
