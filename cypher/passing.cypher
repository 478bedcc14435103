// Those of the given items that have a wanted tag, if any is wanted, no unwanted one, and the year.
UNWIND $keys AS key
MATCH (item:RecItem {generation: $generation, key: key})
USING INDEX item:RecItem(generation, key)
WHERE ($wanted = [] OR any(tag IN item.foldedTags WHERE tag IN $wanted))
  AND none(tag IN coalesce(item.foldedTags, []) WHERE tag IN $unwanted)
  AND ($years IS NULL OR $years[0] <= coalesce(item.year, item.titleYear) <= $years[1])
RETURN collect(key) AS keys
