// Some members' ratings, and the outsiders to the group whose rated items overlap most with theirs.
// A guest has no node: $guests has their name and the keys of the items that they rated.
UNWIND $members AS name
OPTIONAL MATCH (member:RecUser {generation: $generation, id: name})
WITH name, member WHERE member IS NOT NULL OR name IN [guest IN $guests | guest[0]]
// No list may be in scope here: Neo4j would count its memory once for each row that it sorts.
CALL (name, member) {
  CALL (name, member) {
    MATCH (member)-[:RATED]->(item:RecItem) RETURN item
    UNION ALL
    UNWIND [guest IN $guests WHERE guest[0] = name][0][1] AS key
    MATCH (item:RecItem {generation: $generation, key: key})
    USING INDEX item:RecItem(generation, key)
    RETURN item
  }
  WITH item, item.raters AS raters ORDER BY raters, item.id
  WITH collect(item) AS items, collect(raters) AS counts
  // Walk the rarest items first, and stop before $walk edges. The rarest is always walked.
  WITH items, counts, reduce(s = [0, 0], raters IN counts |
         CASE WHEN s[0] = 0 OR s[1] + raters <= $walk THEN [s[0] + 1, s[1] + raters] ELSE s END
       )[0] AS walked
  UNWIND range(0, CASE $neighbors WHEN 0 THEN 0 ELSE walked END - 1) AS at
  WITH items[at] AS item, toInteger(4096 / sqrt(sqrt(counts[at]))) AS rarity
  MATCH (item)<-[:RATED]-(outsider)
  WITH outsider, sum(rarity) AS overlap
  WITH outsider, overlap, outsider.ratings AS ratings WHERE ratings <= $heavy
  WITH outsider, outsider.id AS id
  ORDER BY toInteger(4096.0 * overlap / sqrt(ratings * sqrt(ratings))) DESC, id
  LIMIT $neighbors + size($group)
  WITH outsider, id WHERE NOT id IN $group
  WITH outsider, id LIMIT $neighbors
  RETURN collect(id) AS ids, collect(outsider.profile) AS profiles
}
RETURN name AS member, [
  member.profile, member.times,
  COLLECT { MATCH (member)-[:SEEN]->(item:RecItem) RETURN item.key },
  COLLECT { MATCH (member)-[:AVOIDS]->(item:RecItem) RETURN item.key },
  coalesce(member.avoidedTags, [])
] AS own, COLLECT {
  MATCH (member)-[:RATED]->(item:RecItem)
  RETURN [
    item.key, item.id, item.title, item.raters, item.total, item.approval,
    coalesce(item.year, item.titleYear), item.tags
  ]
} AS facts, ids, profiles
