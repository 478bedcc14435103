// A batch of new users. With the label last, Neo4j works out their index entries once.
UNWIND $rows AS row
CREATE (user)
SET user = row, user:RecUser
RETURN collect(elementId(user)) AS nodes
