// The groups that a user is in or is invited to, with their members and whom they have invited.
MATCH (:RecUser {generation: $generation, id: $user})-[:MEMBER_OF|INVITED_TO]->(group:RecGroup)
WITH DISTINCT group
RETURN group.id AS name,
  [(member:RecUser)-[:MEMBER_OF]->(group) | member.id] AS members,
  [(invited:RecUser)-[:INVITED_TO]->(group) | invited.id] AS invited
