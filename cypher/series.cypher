// The first items, by id, of each of these series.
UNWIND $names AS name
CALL (name) {
  MATCH (item:RecItem {generation: $generation, series: name})
  USING INDEX item:RecItem(generation, series)
  RETURN item ORDER BY item.id LIMIT $limit
}
RETURN collect([
  item.key, item.id, item.title, item.raters, item.total, item.approval,
  coalesce(item.year, item.titleYear), item.tags
]) AS items
