// A user's reviews, and what they last said about each group's next evening.
MATCH (user:RecUser {generation: $generation, id: $user})
RETURN [(user)-[rated:RATED]->(item:RecItem) WHERE rated.review IS NOT NULL | [item.id, rated.review]] AS reviews,
       [(user)-[plan:TONIGHT]->(group:RecGroup) | [group.id, plan.away, plan.guest, plan.yes, plan.no]] AS plans
