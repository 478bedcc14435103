// Change what a dataset holds beside its graph.
MATCH (marker:RecGeneration {generation: $generation})
SET marker += $marker
