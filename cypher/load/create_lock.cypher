// The node that loads and drops take turns on.
MERGE (:RecLock {name: 'load'})
