// A fixed sample of trusters, each with one trustee, to measure what trust says about taste.
MATCH (truster:RecUser)
USING INDEX truster:RecUser(generation, lot)
WHERE truster.generation = $generation AND truster.lot >= 0 AND 0 < truster.ratings <= $heavy
  AND EXISTS {
    (truster)-[trust:TRUSTS]->(other) WHERE trust.weight > 0 AND 0 < other.ratings <= $heavy
  }
WITH truster ORDER BY truster.generation, truster.lot, truster.id LIMIT $count
CALL (truster) {
  MATCH (truster)-[trust:TRUSTS]->(trustee) WHERE trust.weight > 0 AND 0 < trustee.ratings <= $heavy
  RETURN trustee ORDER BY (truster.lot + trustee.lot) % $lots, trustee.id LIMIT 1
}
WITH truster, trustee ORDER BY truster.lot, truster.id
RETURN collect(truster.id) AS trusters, collect(truster.profile) AS trusterProfiles,
       collect(trustee.id) AS trustees, collect(trustee.profile) AS trusteeProfiles
