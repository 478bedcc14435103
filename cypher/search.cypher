// The items with the shortest titles that hold all the words. An untitled item goes by its id.
MATCH (item:RecItem {generation: $generation})
WHERE item.id IS NOT NULL AND all(word IN $words WHERE item.folded CONTAINS word)
WITH item ORDER BY size(item.folded), item.id LIMIT $limit
RETURN collect(item.key) AS keys
