// Add to the figures of some items. A row has an item's key, and then an amount for each of $names.
UNWIND $rows AS row
CALL (row) {
  MATCH (item:RecItem {generation: $generation, key: row[0]})
  USING INDEX item:RecItem(generation, key)
  FOREACH (at IN range(0, size($names) - 1) |
    SET item[$names[at]] = item[$names[at]] + row[at + 1]
  )
}
