// Which of our indexes exist, and whether each can be used.
SHOW INDEXES YIELD name, state WHERE name STARTS WITH 'rec_'
RETURN name, state
