// Remove an item whose ratings are gone, with the evenings on which it was chosen.
MATCH (item:RecItem {generation: $generation, key: $key})
USING INDEX item:RecItem(generation, key)
CALL (item) {
  MATCH (item)<-[chose:CHOSE]-(group)<-[was:ATTENDED]-() WHERE was.evening = chose.evening
  DELETE was
}
DETACH DELETE item
