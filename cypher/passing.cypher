// Those of the given items that have a wanted tag, if any is wanted, and no unwanted one.
UNWIND $keys AS key
MATCH (item:RecItem {generation: $generation, key: key})
USING INDEX item:RecItem(generation, key)
WHERE ($wanted = [] OR any(tag IN item.foldedTags WHERE tag IN $wanted))
  AND none(tag IN coalesce(item.foldedTags, []) WHERE tag IN $unwanted)
RETURN collect(key) AS keys
