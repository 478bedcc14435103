// Users' ids, for search and for suggestions.
MATCH (user:RecUser {generation: $generation})
WHERE user.id IS NOT NULL AND toLower(user.id) CONTAINS $holding
RETURN collect(user.id) AS names
