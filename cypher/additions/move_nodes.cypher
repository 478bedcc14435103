// Move labels and properties to the nodes that take these nodes' places. They leave first, in case
// a constraint allows a value only once.
UNWIND $nodes AS row
CALL (row) {
  MATCH (old) WHERE elementId(old) = row.old
  MATCH (new) WHERE elementId(new) = row.new
  WITH old, new, [name IN row.names | old[name]] AS values
  FOREACH (label IN row.labels | REMOVE old:$(label))
  FOREACH (name IN row.names | REMOVE old[name])
  FOREACH (at IN range(0, size(values) - 1) | SET new[row.names[at]] = values[at])
  FOREACH (label IN row.labels | SET new:$(label))
}
