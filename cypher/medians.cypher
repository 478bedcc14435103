// The median rating of each of the given items that has any.
UNWIND $keys AS key
MATCH (item:RecItem {generation: $generation, key: key})
USING INDEX item:RecItem(generation, key)
CALL (item) {
  MATCH (item)<-[rated:RATED]-(:RecUser)
  WITH rated.value AS value ORDER BY value
  WITH collect(value) AS values
  RETURN (values[size(values) / 2] + values[(size(values) - 1) / 2]) / 2.0 AS median
}
RETURN collect([key, median]) AS medians
