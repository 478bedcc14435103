// New groups, with no members yet.
UNWIND $rows AS row
MERGE (group:RecGroup {generation: $generation, id: row.id})
SET group.changed = $revision
