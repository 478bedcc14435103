// Mark a new generation, so that it can be found and swept if its load never ends.
CREATE (:RecGeneration {generation: $generation, format: $format, dictionary: $dictionary})
