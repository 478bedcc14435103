// Extend a lease. There is no row if it has been lost, or if the dataset is not at $revision.
MATCH (lease:RecLease {dataset: $dataset})
SET lease.locked = true
REMOVE lease.locked
WITH lease
OPTIONAL MATCH (dataset:RecDataset {name: $dataset})
WITH lease, coalesce(dataset.revision, 0) AS revision
WHERE lease.holder = $holder AND revision = coalesce($revision, revision)
SET lease.until = datetime.realtime().epochMillis + $milliseconds
RETURN true AS held
