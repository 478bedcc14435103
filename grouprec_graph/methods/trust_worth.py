"""How much trust says about taste in this dataset."""

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Floats, Ints, offsets
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import Graph, People
from grouprec_graph.core.means import means

PAIRS = 1000
STRANGERS = 8  # for each truster, how many other people's trustees stand for chance
NO_BETTER, FULLY_BETTER = 1.25, 2.5  # how many times more alike than chance trusting pairs are
BENEFIT_OF_DOUBT = 30  # as many pairs as speak for trust before any is seen


@compiled
def _cosines(
    start: Ints, stop: Ints, item: Ints, other_start: Ints, other_stop: Ints, other: Ints, keys: int
) -> Floats:
    """Summed cosines of two lists of item sets: of row r with row r + shift, for each shift."""
    rows, rated, total = len(start), np.zeros(keys, np.uint8), np.zeros(STRANGERS + 1)
    for row in range(rows):
        items = item[start[row] : stop[row]]
        for key in items:
            rated[key] = 1
        for shift in range(STRANGERS + 1):
            partner, shared = (row + shift) % rows, 0
            theirs = other[other_start[partner] : other_stop[partner]]
            for key in theirs:
                shared += rated[key]
            total[shift] += shared / np.sqrt(max(len(items) * len(theirs), 1))
        for key in items:
            rated[key] = 0
    return total


def _liked(people: People) -> tuple[Ints, Ints, Ints]:
    """The items that each rated at or above their mean: starts, stops and keys."""
    people = people.packed()
    liked = people.value >= means(*people.arrays).repeat(people.counts) - TOLERANCE
    before = offsets(liked.astype(np.int64))
    return before[people.start], before[people.stop], people.item[liked]


def trust_worth(graph: Graph) -> float:
    """From 0, where people share no more likes with those they trust than with strangers, to 1."""
    if "trust" not in graph.memo:
        trusters, trustees = graph.trusting_pairs(PAIRS)
        arguments = *_liked(trusters), *_liked(trustees), graph.summary.keys
        total = _cosines(*arguments)
        lift = total[0] / max(total[1:].mean(), 1e-9)
        seen = min(max((lift - NO_BETTER) / (FULLY_BETTER - NO_BETTER), 0), 1)
        doubt = BENEFIT_OF_DOUBT**2 / (BENEFIT_OF_DOUBT**2 + len(trusters.key) ** 2)
        worth = doubt + (1 - doubt) * float(seen)
        graph.memo["trust"] = worth if worth >= 0.05 else 0.0
    return graph.memo["trust"]
