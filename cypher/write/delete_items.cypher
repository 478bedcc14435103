// Remove items whose ratings are gone, with the evenings on which they were chosen.
UNWIND $keys AS key
MATCH (item:RecItem {generation: $generation, key: key})
USING INDEX item:RecItem(generation, key)
CALL (item) {
  MATCH (item)<-[chose:CHOSE]-(:RecGroup)<-[was:ATTENDED]-() WHERE was.evening = chose.evening
  DELETE was
}
DETACH DELETE item
