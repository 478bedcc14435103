// Replace what one person has said about a group's next evening.
MATCH (user:RecUser {generation: $generation, id: $user})
MATCH (group:RecGroup {generation: $generation, id: $group})
MERGE (user)-[plan:TONIGHT]->(group)
SET plan += $plan
