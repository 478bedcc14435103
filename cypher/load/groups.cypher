// A batch of new groups.
UNWIND $rows AS row
CREATE (group:RecGroup)
SET group = row
RETURN collect(elementId(group)) AS nodes
