// Make the operator's edges anew between the given ends.
UNWIND $edges AS row
CALL (row) {
  MATCH ()-[old]->() WHERE elementId(old) = row.edge
  MATCH (source) WHERE elementId(source) = row.source
  MATCH (target) WHERE elementId(target) = row.target
  WITH old, source, target, type(old) AS type, properties(old) AS properties
  DELETE old
  CREATE (source)-[new:$(type)]->(target)
  SET new = properties
}
