// New groups, with no members yet.
UNWIND $rows AS row
MERGE (:RecGroup {generation: $generation, id: row.id})
