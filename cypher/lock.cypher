// The header, read under the dataset's lock. Writers wait until this transaction ends.
MATCH (dataset:RecDataset {name: $dataset})
SET dataset.locked = true
REMOVE dataset.locked
RETURN properties(dataset) AS header,
  EXISTS { (pause:RecPause {dataset: $dataset}) WHERE pause.until > timestamp() } AS paused,
  EXISTS {
    (lease:RecLease {dataset: $dataset})
    WHERE lease.holder <> $holder AND lease.until > datetime.realtime().epochMillis
  } AS leased
