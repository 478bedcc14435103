// Format 1 kept each inferred rating on its edge too.
MATCH (user:RecUser {generation: $generation})-[rated:RATED]->(:RecItem) WHERE user.id IN $users
REMOVE rated.inferred
