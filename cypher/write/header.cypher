// End a write: store the new revision and counts.
MATCH (dataset:RecDataset {name: $dataset})
SET dataset += $header
