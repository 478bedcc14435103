// The outsiders whom each member of the group trusts, or who trust them, with their ratings.
// It has the columns of candidate_neighbors.cypher, so that both can share one round trip.
MATCH (member:RecUser {generation: $generation}) WHERE member.id IN $group
CALL (member) {
  MATCH (member)-[trust:TRUSTS]-(other) WHERE trust.weight > 0
  WITH other,
       sum(CASE WHEN endNode(trust) = other THEN trust.weight ELSE 0.0 END) AS given,
       sum(CASE WHEN startNode(trust) = other THEN trust.weight ELSE 0.0 END) AS got
  ORDER BY given DESC, got DESC, other.id LIMIT $contacts
  WITH other, given, got WHERE NOT other.id IN $group
  RETURN collect(other.id) AS ids, collect(other.profile) AS profiles,
         collect([given, got, COUNT { (other)-[:TRUSTS]-() }]) AS facts
}
RETURN member.id AS member, null AS own, facts, ids, profiles
