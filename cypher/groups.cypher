// These saved groups: their members, their choices, and how well each choice served whom.
MATCH (group:RecGroup {generation: $generation}) WHERE group.id IN $groups
RETURN group.id AS name,
       [(user:RecUser {generation: $generation})-[:MEMBER_OF]->(group) | user.id] AS members,
       [(group)-[chose:CHOSE]->(item:RecItem {generation: $generation})
         | [chose.evening, item.id, item.title, chose.at]] AS choices,
       [(user:RecUser {generation: $generation})-[was:ATTENDED]->(group)
         | [was.evening, user.id, was.served]] AS attendances
