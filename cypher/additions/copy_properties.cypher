// Copy the operator's properties of our edges to the edges that take their places.
UNWIND $edges AS row
CALL (row) {
  MATCH ()-[old]->() WHERE elementId(old) = row.edge
  MATCH (source) WHERE elementId(source) = row.source
  MATCH (target) WHERE elementId(target) = row.target
  MATCH (source)-[new]->(target)
  WHERE type(new) = type(old) AND (type(new) <> 'ATTENDED' OR new.evening = old.evening)
  FOREACH (name IN row.names | SET new[name] = old[name])
}
