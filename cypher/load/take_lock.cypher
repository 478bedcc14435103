// Wait for the turn to load or drop. It lasts until this transaction ends or its client dies.
MATCH (lock:RecLock {name: 'load'})
SET lock.locked = true
REMOVE lock.locked
