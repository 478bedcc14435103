// Whose token has this hash?
MATCH (dataset:RecDataset {name: $dataset})
MATCH (user:RecUser {generation: dataset.generation, token: $token})
RETURN user.id AS user
