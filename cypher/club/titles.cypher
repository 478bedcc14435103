// The titles of those of these items that exist.
MATCH (item:RecItem {generation: $generation}) WHERE item.id IN $ids
RETURN collect([item.id, item.title]) AS titles
