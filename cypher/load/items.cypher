// A batch of new items. With the label last, Neo4j works out their index entries once.
UNWIND $rows AS row
CREATE (item)
SET item = row, item:RecItem
RETURN collect(elementId(item)) AS nodes
