// What one user has rated, and what they have only seen. No row: there is no such user.
MATCH (user:RecUser {generation: $generation, id: $user})
RETURN
  [(user)-[rated:RATED]->(item:RecItem) | [item.id, item.title, rated.value, rated.at]] AS rated,
  [(user)-[:SEEN]->(item:RecItem) | [item.id, item.title]] AS seen
