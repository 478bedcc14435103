// Replace each pair's trust edge, or remove it where `weight` is null. Returns the old weights.
UNWIND $edges AS row
CALL (row) {
  MATCH (truster:RecUser {generation: $generation, id: row.truster})
  MATCH (trustee:RecUser {generation: $generation, id: row.trustee})
  SET truster.lot = row.trusterLot, truster.changed = $revision,
      trustee.lot = row.trusteeLot, trustee.changed = $revision
  WITH truster, trustee
  OPTIONAL MATCH (truster)-[old:TRUSTS]->(trustee)
  WITH truster, trustee, old, old.weight AS before
  DELETE old
  FOREACH (weight IN CASE WHEN row.weight IS NULL THEN [] ELSE [row.weight] END |
    CREATE (truster)-[:TRUSTS {weight: weight}]->(trustee)
  )
  RETURN before
}
RETURN collect(before) AS before
