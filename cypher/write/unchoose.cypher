// Remove the evening on which a group chose an item. What people had said about that evening counts
// again, unless they have begun the next.
MATCH (group:RecGroup {generation: $generation, id: $group})-[chose:CHOSE]->(:RecItem {key: $key})
SET group.changed = $revision
WITH group, chose, chose.evening AS evening, [(group)<-[plan:TONIGHT]-() | plan] AS plans
WITH group, chose, evening, [plan IN plans WHERE plan.at <= chose.at] AS earlier, size(plans) AS said
FOREACH (plan IN CASE WHEN size(earlier) < said THEN earlier ELSE [] END | DELETE plan)
WITH group, chose, evening
OPTIONAL MATCH (group)<-[attended:ATTENDED {evening: evening}]-()
DELETE attended, chose
RETURN DISTINCT evening
