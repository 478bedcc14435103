// The named properties of those of these users who exist.
MATCH (user:RecUser {generation: $generation}) WHERE user.id IN $users
RETURN collect([user.id, [name IN $names | user[name]]]) AS users
