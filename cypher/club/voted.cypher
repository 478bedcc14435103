// Those of these items that exist, each with its title and those of these users who avoid it.
MATCH (item:RecItem {generation: $generation}) WHERE item.id IN $ids
RETURN item.id AS item, item.title AS title, COLLECT {
  MATCH (user:RecUser {generation: $generation}) WHERE user.id IN $users
    AND (EXISTS { (user)-[:AVOIDS]->(item) } OR any(tag IN item.foldedTags WHERE tag IN user.avoidedTags))
  RETURN user.id
} AS vetoes
