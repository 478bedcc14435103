// Make sure that a generation's load can neither go on nor switch, and then that it has not done so.
OPTIONAL MATCH (lease:RecLease {holder: $generation})
SET lease.locked = true
REMOVE lease.locked
FOREACH (lapsed IN CASE WHEN lease.until <= timestamp() THEN [lease] ELSE [] END |
  REMOVE lapsed.holder
)
WITH lease
MATCH (marker:RecGeneration {generation: $generation})
WHERE coalesce(lease.holder <> $generation, true) AND marker.replaced IS NULL
  AND NOT EXISTS { (dataset:RecDataset) WHERE dataset.generation = $generation }
RETURN true AS abandoned
