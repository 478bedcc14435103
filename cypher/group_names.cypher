// Every saved group's name.
MATCH (group:RecGroup {generation: $generation}) WHERE group.id IS NOT NULL
RETURN collect(group.id) AS names
