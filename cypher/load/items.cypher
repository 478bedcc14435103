// A batch of new items.
UNWIND range(0, size($ids) - 1) AS at
CREATE (item:RecItem {
  generation: $generation, key: $first + at, id: $ids[at], raters: $raters[at],
  total: $totals[at], approval: $approvals[at], folded: $folded[at],
  title: $titles[at], tags: $tags[at], foldedTags: $foldedTags[at]
})
RETURN collect(elementId(item)) AS nodes
