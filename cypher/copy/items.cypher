// One page of the catalog, in the order of ids.
MATCH (item:RecItem {generation: $generation}) WHERE item.id > $after
WITH item ORDER BY item.generation, item.id LIMIT $limit
RETURN collect([item.id, item.key, item.title, item.tags, item.year]) AS page
