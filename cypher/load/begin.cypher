// Mark a new generation, so that it can be found and swept if its load never ends.
CREATE (marker:RecGeneration {generation: $generation, dataset: $dataset})
SET marker += $marker
