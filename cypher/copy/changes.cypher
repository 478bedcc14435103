// The users and items that writes have touched since a revision.
RETURN COLLECT {
  MATCH (user:RecUser)
  USING INDEX user:RecUser(generation, changed)
  WHERE user.generation = $generation AND user.changed > $since
  RETURN [
    user.id,
    user.profile,
    [(user)-[trust:TRUSTS]->(other) | [other.id, trust.weight]],
    [(user)<-[trust:TRUSTS]-(other) | [other.id, trust.weight]]
  ]
} AS users, COLLECT {
  MATCH (item:RecItem)
  USING INDEX item:RecItem(generation, changed)
  WHERE item.generation = $generation AND item.changed > $since
  RETURN [item.id, item.key, item.title, item.tags]
} AS items
