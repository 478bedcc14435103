// These users' packed ratings and figures, after their edges have changed.
UNWIND $users AS row
MATCH (user:RecUser {generation: $generation, id: row.id})
SET user += row, user.changed = $revision
