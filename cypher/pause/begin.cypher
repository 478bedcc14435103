// Ask a dataset's writers to wait for a reader. It runs out by itself, should the reader freeze.
MERGE (pause:RecPause {dataset: $dataset, id: $id})
SET pause.until = timestamp() + $milliseconds
