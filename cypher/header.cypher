// One dataset's header: its format, generation, revision, scale and counts.
MATCH (dataset:RecDataset {name: $dataset})
RETURN properties(dataset) AS header
