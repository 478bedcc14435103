// Point the dataset at a finished generation: the one step that makes a load visible.
MERGE (dataset:RecDataset {name: $dataset})
WITH dataset
OPTIONAL MATCH (old:RecGeneration {generation: dataset.generation})
SET old.dataset = $dataset, old.replaced = true
SET dataset += $header
