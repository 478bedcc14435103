// The node that loads and drops take turns on, and one for each of a load's two lanes.
UNWIND ['load', 'items', 'others'] AS name
MERGE (:RecLock {name: name})
