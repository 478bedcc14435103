// A batch of new users.
UNWIND $rows AS row
CREATE (user:RecUser)
SET user = row
RETURN collect(elementId(user)) AS nodes
