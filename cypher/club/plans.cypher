// What each person has said about a group's next evening, since this time.
MATCH (user:RecUser {generation: $generation})-[plan:TONIGHT]->(:RecGroup {generation: $generation, id: $group})
WHERE plan.at > $since
RETURN user.id AS user, plan.away AS away, plan.guest AS guest, plan.yes AS yes, plan.no AS no
