// The given items, and the most approved ones that pass the filters.
CALL () {
  UNWIND $keys AS key
  MATCH (item:RecItem {generation: $generation, key: key})
  USING INDEX item:RecItem(generation, key)
  RETURN item
  UNION
  MATCH (item:RecItem)
  USING INDEX item:RecItem(generation, approval)
  WHERE item.generation = $generation AND item.approval >= 0 AND NOT item.key IN $skip
    AND ($wanted = [] OR any(tag IN item.foldedTags WHERE tag IN $wanted))
    AND ($unwanted = [] OR none(tag IN coalesce(item.foldedTags, []) WHERE tag IN $unwanted))
    AND ($years IS NULL OR $years[0] <= coalesce(item.year, item.titleYear) <= $years[1])
  WITH item ORDER BY item.generation DESC, item.approval DESC, item.id LIMIT $popular
  RETURN item
}
RETURN collect([
  item.key, item.id, item.title, item.raters, item.total, item.approval,
  coalesce(item.year, item.titleYear), item.tags
]) AS items
