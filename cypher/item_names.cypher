// Items' ids, for suggestions.
MATCH (item:RecItem {generation: $generation})
WHERE item.id IS NOT NULL AND toLower(item.id) CONTAINS $holding
RETURN collect(item.id) AS names
