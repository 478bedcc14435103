// Every dataset's header.
MATCH (dataset:RecDataset)
RETURN properties(dataset) AS header ORDER BY dataset.name
