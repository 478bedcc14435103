// The nodes to take turns on: for loads and drops, for commits of edges, and for each lane.
UNWIND ['load', 'commit', 'items', 'main', 'second'] AS name
MERGE (:RecLock {name: name})
