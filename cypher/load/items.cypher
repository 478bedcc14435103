// A batch of new items.
UNWIND $rows AS row
CREATE (item:RecItem)
SET item = row
RETURN collect(elementId(item)) AS nodes
