// New items, and new properties for those that exist.
UNWIND $rows AS row
MERGE (item:RecItem {generation: $generation, id: row.id})
SET item += row, item.changed = $revision
