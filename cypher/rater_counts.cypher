// The number of raters of each of these items, in their order.
RETURN COLLECT {
  UNWIND $keys AS key
  MATCH (item:RecItem {generation: $generation, key: key})
  USING INDEX item:RecItem(generation, key)
  RETURN item.raters
} AS counts
