"""How one group's answers are judged.

Each metric is a pair of sums. Over many groups its figure is Σ above / Σ below, so that any
resample of the groups is cheap.
"""

import numpy as np

from grouprec_graph.core.arrays import Flags, Floats, Ints
from grouprec_graph.core.registry import STRATEGIES, load
from grouprec_graph.evaluation.splits import Truth
from grouprec_graph.strategies.ratings import combine

Pair = tuple[float, float]
NDCG, LEAST, RECALL, DISLIKED = "nDCG", "least served", "recall", "disliked"
NOVELTY, BIAS = "novelty", "popularity bias"


def list_quality(listed: Ints, truth: Truth, n: int) -> dict[str, Pair]:
    """A member's nDCG is Σ 1 / log₂(1 + rank) over listed items they like, over its best possible.

    nDCG and recall are means over the members who hold out something they like, and the least
    served is the lowest of their nDCGs. Disliked is a share of their ratings of listed items.

    >>> ratings = np.array([[5.0, 1.0], [np.nan, 5.0]])
    >>> found = list_quality(np.array([7, 9]), Truth(np.array([7, 8]), ratings, ratings > 3), 2)
    >>> found[NDCG], found[LEAST], found[DISLIKED]
    ((0.5, 1), (0.0, 1), (0, 1))
    """
    _, place, column = np.intersect1d(listed, truth.items, True, return_indices=True)
    hits, misses = truth.liked[:, column], int(truth.disliked[:, column].sum())
    found: dict[str, Pair] = dict.fromkeys((NDCG, LEAST, RECALL), (0, 0))
    wanted = truth.liked.sum(axis=1)
    if wanted.any():
        hits, wanted = hits[wanted > 0], wanted[wanted > 0]
        discount = 1 / np.log2(2 + np.arange(n))
        ndcg = hits @ discount[place] / discount.cumsum()[np.minimum(wanted, n) - 1]
        found[NDCG], found[LEAST] = (float(ndcg.mean()), 1), (float(ndcg.min()), 1)
        found[RECALL] = float((hits.sum(axis=1) / wanted).mean()), 1
    return found | {DISLIKED: (misses, misses + int(hits.sum()))}


def fame(listed: Ints, known: Ints, users: int) -> dict[str, Pair]:
    """From the numbers of raters of the listed items, and of the items that the members rated.

    Novelty is the mean of −log₂((raters + 1) / (users + 1)). Popularity bias is the listed items'
    mean number of raters over that of the members' own.

    >>> fame(np.array([1, 7]), np.array([2]), 15)
    {'novelty': (4.0, 2), 'popularity bias': (4.0, 2.0)}
    """
    bits = float(np.log2((users + 1) / (listed + 1)).sum())
    bias = (float(listed.mean()), float(known.mean())) if len(listed) and len(known) else (0, 0)
    return {NOVELTY: (bits, len(listed)), BIAS: bias}


def true_ratings(truth: Truth, strategy: str) -> Floats:
    """For each item, the strategy over the ratings of the members who hold it out."""
    function = load(STRATEGIES[strategy].code)
    return combine(function, truth.ratings, np.ones(len(truth.ratings)))[0]


def squared_error(predicted: Floats, true: Floats, among: Flags) -> Pair:
    return float(((predicted - true)[among] ** 2).sum()), int(among.sum())


def share(flags: Flags) -> Pair:
    return int(flags.sum()), len(flags)


def f1(chosen: Flags, truth: Truth) -> Pair:
    """2·|T ∩ C| / (|T| + |C|), where C holds the items that no member holds out as disliked."""
    preferred = ~truth.disliked.any(axis=0)
    return 2 * int((chosen & preferred).sum()), int(chosen.sum() + preferred.sum())
