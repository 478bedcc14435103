// A user's trust and requests for it, both ways, and their vetoes and seen items.
MATCH (user:RecUser {generation: $generation, id: $user})
RETURN user.token IS NOT NULL AS invited,
  [(user)-[edge:TRUSTS]->(other:RecUser) | [other.id, edge.weight]] AS trusts,
  [(user)<-[edge:TRUSTS]-(other:RecUser) | [other.id, edge.weight]] AS trustedBy,
  [(user)-[edge:ASKED]->(other:RecUser) | [other.id, edge.weight]] AS asked,
  [(user)<-[edge:ASKED]-(other:RecUser) | [other.id, edge.weight]] AS askedBy,
  coalesce(user.avoidedTags, []) AS tags,
  [(user)-[:AVOIDS]->(item:RecItem) | [item.id, item.title]] AS avoided,
  [(user)-[:SEEN]->(item:RecItem) | [item.id, item.title]] AS seen
