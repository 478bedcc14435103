// A fixed sample of people with ratings: the first by id.
MATCH (user:RecUser)
USING INDEX user:RecUser(generation, id)
WHERE user.generation = $generation AND user.id >= '' AND 0 < user.ratings <= $heavy
WITH user ORDER BY user.generation, user.id LIMIT $count
RETURN collect(user.id) AS ids, collect(user.profile) AS profiles
