// New items, and new titles or tags for those that exist.
UNWIND $items AS row
MERGE (item:RecItem {generation: $generation, id: row.id})
ON CREATE SET item.raters = 0, item.total = 0.0, item.approval = 0
SET item += row, item.changed = $revision
