// Take a dataset's lease, if nobody holds it or its holder has not been heard from in time.
MERGE (lease:RecLease {dataset: $dataset})
SET lease.locked = true
REMOVE lease.locked
WITH lease, datetime.realtime().epochMillis AS now WHERE coalesce(lease.until, 0) <= now
SET lease.holder = $holder, lease.until = now + $milliseconds
