// Remove the evening on which a group chose an item.
MATCH (group:RecGroup {generation: $generation, id: $group})-[chose:CHOSE]->(:RecItem {key: $key})
SET group.changed = $revision
WITH group, chose, chose.evening AS evening
OPTIONAL MATCH (group)<-[attended:ATTENDED {evening: evening}]-()
DELETE attended, chose
RETURN DISTINCT evening
