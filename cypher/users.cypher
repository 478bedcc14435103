// These users' ratings, as given and as inferred from reviews.
MATCH (user:RecUser {generation: $generation}) WHERE user.id IN $users
RETURN collect([user.id, user.profile, user.inferred]) AS users
