// The outsiders whom each member trusts, or who trust them, with their ratings.
MATCH (member:RecUser {generation: $generation}) WHERE member.id IN $members
CALL (member) {
  MATCH (member)-[trust:TRUSTS]-(other) WHERE trust.weight > 0
  WITH other,
       sum(CASE WHEN endNode(trust) = other THEN trust.weight ELSE 0.0 END) AS given,
       sum(CASE WHEN startNode(trust) = other THEN trust.weight ELSE 0.0 END) AS got
  ORDER BY given DESC, got DESC, other.id LIMIT $contacts
  WITH other, given, got WHERE NOT other.id IN $members
  RETURN collect(other.id) AS ids, collect(other.profile) AS profiles,
         collect([given, got, COUNT { (other)-[:TRUSTS]-() }]) AS trust
}
RETURN member.id AS member, ids, profiles, trust
