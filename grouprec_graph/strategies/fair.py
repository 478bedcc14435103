"""A list built as a whole, so that every member is served.

As in GFAR (Kaya et al., 2020), places are filled one at a time by the largest gain, and a member
gains less from an item the more the list already holds for them.
"""

from functools import cache

import numpy as np

from grouprec_graph.core.arrays import Floats, Ints, ranked, ratio
from grouprec_graph.core.compiling import compiled
from grouprec_graph.strategies.wishes import Wishes

HEAD_START = 0.5  # what counts as served already, where a typical member's best item is worth 1


@cache
def _discounts(count: int) -> Floats:
    return 1 / np.log2(np.arange(2, count + 2))


def fair(wishes: Wishes) -> Floats:
    """Each member's gain from each item, at the moment when it took one of the places.

    gain(u, i) = weight(u) · log(1 + worth(u, i) / served(u)), where served adds up the worth of
    the places filled so far. Worth is relevance over √(the member's best · the members' mean best):
    it evens the members out halfway, since a faint wish is also an uncertain one. Gains only
    shrink, so sorting the items by their summed gains gives the list.

    >>> two_against_one = np.array([[1, 1, 1, 0.0]] * 2 + [[0, 0, 0, 1.0]])
    >>> ranked(fair(Wishes(two_against_one, None, np.ones(3), None, 4)).sum(axis=0))
    array([0, 3, 1, 2])
    """
    relevance, _, weights, _, count = wishes
    best = relevance.max(axis=1, keepdims=True, initial=0)
    worth = ratio(relevance, np.sqrt(best * best.mean()), 0)
    served = np.full((len(worth), 1), HEAD_START)
    shares, left = np.zeros(worth.shape), np.arange(worth.shape[1])
    for discount in _discounts(min(count, len(left))):
        shares[:, left] = gains = weights[:, None] * np.log1p(worth[:, left] / served)
        pick = ranked(np.log(gains.sum(axis=0) + 1e-300))[0]
        served += discount * worth[:, left[pick], None]
        left = np.delete(left, pick)
    return shares


def served(relevance: Floats, listed: Ints) -> Floats:
    """Each member's discounted relevance from the list, as a share of that of their own best.

    >>> served(np.array([[1.0, 0.5], [0.2, 0.8]]), np.array([0]))
    array([1.  , 0.25])
    """
    return _served(relevance, np.sort(relevance), listed, _discounts(len(listed)))


@compiled
def _served(relevance: Floats, ascending: Floats, listed: Ints, discounts: Floats) -> Floats:
    got, best = np.zeros(len(relevance)), np.zeros(len(relevance))
    for place in range(len(listed)):
        got += discounts[place] * relevance[:, listed[place]]
        best += discounts[place] * ascending[:, -1 - place]
    return got / best
