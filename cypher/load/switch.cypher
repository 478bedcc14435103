// Point the dataset at a finished generation: the one step that makes a load visible.
MERGE (dataset:RecDataset {name: $dataset})
SET dataset += $header
SET dataset.revision = coalesce(dataset.revision, 0) + 1
SET dataset.rebuilt = dataset.revision
RETURN properties(dataset) AS header
