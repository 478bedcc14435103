// The generations that no dataset points at, and that nobody is writing. A replaced one waits until
// the operator's additions have been moved off it.
MATCH (marker:RecGeneration)
WHERE marker.format <= $format AND marker.replaced IS NULL
  AND coalesce(marker.dataset = $only, true)
  AND NOT EXISTS { (dataset:RecDataset) WHERE dataset.generation = marker.generation }
  AND NOT EXISTS {
    (lease:RecLease) WHERE lease.holder = marker.generation AND lease.until > timestamp()
  }
RETURN marker.generation AS generation
