// One page of the catalog, with all that an outside title or id can be matched against.
MATCH (item:RecItem {generation: $generation})
WHERE item.key >= $start AND item.key < $stop
RETURN collect([item.id, item.title, item.year, item.links]) AS items
