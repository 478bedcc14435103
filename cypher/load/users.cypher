// A batch of new users.
UNWIND range(0, size($ids) - 1) AS at
CREATE (user:RecUser {
  generation: $generation, id: $ids[at], ratings: $counts[at], profile: $profiles[at],
  mean: $means[at], lot: $lots[at], inferred: $inferred[at]
})
RETURN collect(elementId(user)) AS nodes
