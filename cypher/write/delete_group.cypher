// Delete a group with its history.
MATCH (group:RecGroup {generation: $generation, id: $group})
DETACH DELETE group
