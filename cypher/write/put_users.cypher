// New users, and new properties for those who exist.
UNWIND $rows AS row
MERGE (user:RecUser {generation: $generation, id: row.id})
SET user += row, user.changed = $revision
