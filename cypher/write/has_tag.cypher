// A row, if any item has this casefolded tag.
MATCH (item:RecItem {generation: $generation}) WHERE item.id IS NOT NULL AND $tag IN item.foldedTags
RETURN true AS found LIMIT 1
