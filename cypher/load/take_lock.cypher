// Wait for a turn: to load or drop, or to commit edges.
// It lasts until this transaction ends or its client dies.
MATCH (lock:RecLock {name: $name})
SET lock.locked = true
REMOVE lock.locked
