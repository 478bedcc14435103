// Give a lease back, unless it has been lost.
MATCH (lease:RecLease {dataset: $dataset})
SET lease.locked = true
REMOVE lease.locked
WITH lease WHERE lease.holder = $holder
DELETE lease
