// Remove a dataset's header. Its generation is then a leftover, and gets swept.
MATCH (dataset:RecDataset {name: $dataset})
DETACH DELETE dataset
