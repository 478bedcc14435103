"""The items that are most like one item: by who liked both, and by their tags.

score(j) = (√(P(likes j | likes i) · P(likes i | rated j)) + BY_TAGS) · (1 + TAGS · shared tags)
"""

import numpy as np

from grouprec_graph.core import titles
from grouprec_graph.core.arrays import TOLERANCE, Floats, totals, years
from grouprec_graph.core.graph import Criteria, Graph, Items, distinct_tags
from grouprec_graph.core.means import means
from grouprec_graph.core.series import part_of
from grouprec_graph.core.sorting import by_size
from grouprec_graph.methods.shared.reasons import FEW
from grouprec_graph.results import Related, RelatedItem

RATERS = 1000  # of the item, the first by id
CANDIDATES = 500  # at least: the items that its fans like most often
UNKNOWN = 5  # imagined raters of each item, who did not like this one
TAGS, BY_TAGS = 2.0, 0.01
OFTEN = 0.4  # of its fans
NEAR = 3  # years


def related(graph: Graph, name: str, count: int) -> Related:
    [key] = titles.resolve(graph, [name])
    item = graph.items(np.array([key]))
    share, fans = _liked_by_fans(graph, item)
    lowest = max(np.sort(share)[-max(CANDIDATES, count) :][0] - TOLERANCE, TOLERANCE)
    own_tags = distinct_tags(item.tags[0]).keys()
    tagged = max(count, 50) * bool(own_tags), item.key, Criteria(tuple(own_tags))
    found = graph.items(np.flatnonzero(share >= lowest), *tagged)
    share, back = share[found.key], np.minimum(fans[found.key] / (found.raters + UNKNOWN), 1)
    tags = [distinct_tags(one) for one in found.tags]
    shared = [[tag for folded, tag in one.items() if folded in own_tags] for one in tags]
    overlap = [
        len(both) / max(len(own_tags | one.keys()), 1)
        for both, one in zip(shared, tags, strict=True)
    ]
    score = (np.sqrt(share * back) + BY_TAGS) * (1 + TAGS * np.array(overlap))
    listed = [
        RelatedItem(
            found.id[at],
            found.title[at],
            rank,
            float(score[at]),
            _reason(item, found.columns(np.array([at])), shared[at], share[at]),
            list(found.tags[at]),
            *years(found.columns(np.array([at])).year),
        )
        for rank, at in enumerate(by_size(score)[:count].tolist(), 1)
    ]
    return Related(item.id[0], item.title[0], listed)


def _liked_by_fans(graph: Graph, item: Items) -> tuple[Floats, Floats]:
    """For every item key: the share of this item's fans who like it, and about how many they are.

    A long history says less about any two of its items. Fewer than FEW fans in common say nothing.
    """
    people, keys = graph.raters(item.key, limit=RATERS).packed(), graph.summary.keys
    person = np.arange(len(people.key)).repeat(people.counts)
    liked = people.value >= means(people.rows)[person] - TOLERANCE
    is_fan = totals(person, liked & (people.item == item.key[0]), len(people.key)) > 0
    weight, counted = is_fan / np.sqrt(people.counts), liked & is_fan[person]
    fans = totals(people.item, counted, keys)
    fans[item.key] = 0
    share = totals(people.item, counted * weight[person], keys) / max(weight.sum(), TOLERANCE)
    return share * (fans >= FEW), fans * item.raters[0] / max(len(people.key), 1)


def _reason(item: Items, other: Items, tags: list[str], share: float) -> str:
    parts = []
    if item.title[0] and other.title[0]:
        own, theirs = part_of(item.title[0]), part_of(other.title[0])
        parts += ["of the same series"] * (own.series == theirs.series and own != theirs)
    if tags:
        parts.append(f"also {', '.join(tags[:3])}")
    if abs(item.year[0] - other.year[0]) <= NEAR:
        parts.append("from about the same time")
    if share:
        parts.append(f"{'many' if share >= OFTEN else 'some'} of its fans like this too")
    reason = "; ".join(parts)
    return f"{reason[0].upper()}{reason[1:]}."
