// Every tag in use.
MATCH (item:RecItem {generation: $generation}) WHERE item.id IS NOT NULL
UNWIND item.foldedTags AS tag
WITH DISTINCT tag WHERE tag CONTAINS $holding
RETURN collect(tag) AS names
