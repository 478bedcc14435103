// Take members out of a group. Their history with it stays theirs.
MATCH (user)-[member:MEMBER_OF]->(:RecGroup {generation: $generation, id: $group})
WHERE user.id IN $members
DELETE member
