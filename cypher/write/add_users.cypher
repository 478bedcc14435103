// New users, with no ratings yet.
UNWIND $users AS id
CREATE (:RecUser {generation: $generation, id: id, ratings: 0, profile: $empty, changed: $revision})
