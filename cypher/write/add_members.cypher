// Add members to groups, creating the groups that are new.
UNWIND $groups AS row
MERGE (group:RecGroup {generation: $generation, id: row.name})
WITH group, row
UNWIND row.members AS id
MATCH (user:RecUser {generation: $generation, id: id})
MERGE (user)-[:MEMBER_OF]->(group)
