// Erase a user whose ratings are gone, with their trust, memberships and evenings.
MATCH (user:RecUser {generation: $generation, id: $user})
WITH user, COUNT { (user)-[:TRUSTS]-() } AS trust
DETACH DELETE user
RETURN trust
