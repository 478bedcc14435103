// One page of items, with the named properties.
MATCH (item:RecItem {generation: $generation}) WHERE item.id > $after
WITH item ORDER BY item.generation, item.id LIMIT $limit
RETURN collect([item.id, [name IN $names | item[name]]]) AS page
