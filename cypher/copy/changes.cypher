// The users, items and groups that writes have touched since a revision.
RETURN COLLECT {
  MATCH (user:RecUser)
  USING INDEX user:RecUser(generation, changed)
  WHERE user.generation = $generation AND user.changed > $since
  RETURN [
    user.id, user.profile, user.times,
    [
      [(user)-[:SEEN]->(item:RecItem) | item.key],
      [(user)-[:AVOIDS]->(item:RecItem) | item.key],
      coalesce(user.avoidedTags, [])
    ],
    [(user)-[trust:TRUSTS]->(other:RecUser) | [other.id, trust.weight]],
    [(user)<-[trust:TRUSTS]-(other:RecUser) | [other.id, trust.weight]]
  ]
} AS users, COLLECT {
  MATCH (item:RecItem)
  USING INDEX item:RecItem(generation, changed)
  WHERE item.generation = $generation AND item.changed > $since
  RETURN [item.id, item.key, item.title, item.tags, item.year]
} AS items, COLLECT {
  MATCH (group:RecGroup)
  USING INDEX group:RecGroup(generation, changed)
  WHERE group.generation = $generation AND group.changed > $since
  RETURN group.id
} AS groups, COUNT { (group:RecGroup {generation: $generation}) WHERE group.id IS NOT NULL } AS allGroups
