// The people who rated last, with their ratings and times: the crowd whose trend is measured.
MATCH (user:RecUser)
USING INDEX user:RecUser(generation, latest)
WHERE user.generation = $generation AND user.latest > -2147483648 AND user.ratings <= $heavy
WITH user ORDER BY user.generation DESC, user.latest DESC, user.id LIMIT $count
RETURN collect(user.id) AS ids, collect(user.profile) AS profiles, collect(user.times) AS times
