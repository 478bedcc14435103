// The key and the title of those of these items that exist.
MATCH (item:RecItem {generation: $generation}) WHERE item.id IN $ids
RETURN collect([item.id, [item.key, item.title]]) AS items
