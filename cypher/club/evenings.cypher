// The evenings that a user attended, and whether they have since rated the pick or marked it seen.
MATCH (user:RecUser {generation: $generation, id: $user})-[was:ATTENDED]->(group:RecGroup)
MATCH (group)-[chose:CHOSE]->(item:RecItem {generation: $generation}) WHERE chose.evening = was.evening
RETURN item.id AS item, item.title AS title, group.id AS group, chose.at AS at, was.served AS served,
       EXISTS { (user)-[:RATED|SEEN]->(item) } AS answered
ORDER BY at DESC, group
