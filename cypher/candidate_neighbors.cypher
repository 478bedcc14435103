// Each member's ratings, and the outsiders whose rated items overlap most with theirs.
MATCH (member:RecUser {generation: $generation}) WHERE member.id IN $members
WITH collect(member) AS members
UNWIND members AS member
CALL (member) {
  MATCH (member)-[:RATED]->(item)
  WITH item, item.raters AS raters ORDER BY raters, item.id
  RETURN collect(item) AS items, collect(raters) AS counts,
         collect(item.key) AS keys, collect(item.total) AS totals
}
CALL (members, items, counts) {
  // Walk the rarest items first, and stop before $walk edges. The rarest is always walked.
  WITH reduce(s = [0, 0], raters IN counts |
         CASE WHEN s[0] = 0 OR s[1] + raters <= $walk THEN [s[0] + 1, s[1] + raters] ELSE s END
       )[0] AS walked
  UNWIND range(0, CASE $neighbors WHEN 0 THEN 0 ELSE walked END - 1) AS at
  WITH items[at] AS item, toInteger(4096 / sqrt(sqrt(counts[at]))) AS rarity
  MATCH (item)<-[:RATED]-(outsider)
  WITH outsider, sum(rarity) AS overlap
  WITH outsider, overlap, outsider.ratings AS ratings
  WHERE ratings <= $heavy AND NOT outsider IN members
  WITH outsider, outsider.id AS id,
       toInteger(4096.0 * overlap / sqrt(ratings * sqrt(ratings))) AS closeness
  ORDER BY closeness DESC, id LIMIT $neighbors
  RETURN collect(id) AS ids, collect(outsider.profile) AS profiles
}
RETURN member.id AS member, member.profile AS profile, keys, counts, totals, ids, profiles
