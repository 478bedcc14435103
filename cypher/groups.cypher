// These saved groups: their members, their choices, and how well each choice served whom.
MATCH (group:RecGroup {generation: $generation}) WHERE group.id IN $groups
RETURN group.id AS name,
       [(user)-[:MEMBER_OF]->(group) | user.id] AS members,
       [(group)-[chose:CHOSE]->(item) | [chose.evening, item.id, item.title, chose.at]] AS choices,
       [(user)-[was:ATTENDED]->(group) | [was.evening, user.id, was.served]] AS attendances
