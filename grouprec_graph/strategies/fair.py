"""A list built as a whole, so that every member is served.

As in GFAR (Kaya et al., 2020), places are filled one at a time by the largest gain, and a member
gains less from an item the more the list already holds for them.
"""

from heapq import heappop, heappush

import numpy as np

from grouprec_graph.core.arrays import PLACES, Floats, Ints, ratio
from grouprec_graph.core.compiling import compiled, inner
from grouprec_graph.core.sorting import highest
from grouprec_graph.strategies.wishes import Wishes

HEAD_START = 0.5  # what counts as served already, where a typical member's best item is worth 1


@inner
def _discount(place: int) -> float:
    return float(1 / np.log2(place + 2))


def fair(wishes: Wishes) -> Floats:
    """Each member's gain from each item, at the moment when it took one of the places.

    gain(u, i) = weight(u) · log(1 + worth(u, i) / served(u)), where served adds up the worth of
    the places filled so far. Worth is relevance over √(the member's best · the members' mean best):
    it evens the members out halfway, since a faint wish is also an uncertain one. Gains only
    shrink, so sorting the items by their summed gains gives the list.

    >>> from grouprec_graph.core.graph import NO_KEYS
    >>> from grouprec_graph.core.arrays import ranked
    >>> two_against_one = np.array([[1, 1, 1, 0.0]] * 2 + [[0, 0, 0, 1.0]])
    >>> ranked(fair(Wishes(two_against_one, None, np.ones(3), None, 4, NO_KEYS)).sum(0))
    array([0, 3, 1, 2])
    """
    best = wishes.worth.max(axis=1, keepdims=True, initial=0)
    worth = ratio(wishes.worth, np.sqrt(best * best.mean()), 0).T.copy()
    places = min(wishes.places, len(worth))
    return _greedy(worth, wishes.weights, wishes.placed.astype(np.int64), places).T


@compiled
def _greedy(worth: Floats, weights: Floats, placed: Ints, places: int) -> Floats:
    """Items × members. Gains only shrink, so only the leading old gain is worked out anew."""
    served, shares = np.full(len(weights), HEAD_START), np.zeros(worth.shape)
    taken = np.zeros(len(worth), np.bool_)
    queue = [(-np.inf, column, -1) for column in range(len(worth))]  # −log gain, and as of when
    for place in range(places):
        column = placed[place] if place < len(placed) else -1
        while column < 0:
            _, first, seen_at = heappop(queue)
            if seen_at == place:
                column = first
            elif not taken[first]:
                gain = (weights * np.log1p(worth[first] / served)).sum()
                heappush(queue, (-round(np.log(gain + 1e-300), PLACES), first, place))
        shares[column], taken[column] = weights * np.log1p(worth[column] / served), True
        served += _discount(place) * worth[column]
    for column in (~taken).nonzero()[0]:
        shares[column] = weights * np.log1p(worth[column] / served)
    return shares


@compiled
def served(relevance: Floats, enjoyed: Floats, listed: Ints) -> Floats:
    """What each member enjoys of the list, discounted, as a share of their own best relevance.

    >>> relevance = np.array([[1.0, 0.5], [0.2, 0.8]])
    >>> served(relevance, relevance, np.array([0]))
    array([1.  , 0.25])
    """
    levels = np.empty(len(relevance))
    for member in range(len(levels)):
        own_best, got, best = highest(relevance[member], len(listed)), 0.0, 0.0
        for place in range(len(listed)):
            got += _discount(place) * enjoyed[member, listed[place]]
            best += _discount(place) * own_best[place]
        levels[member] = got / best if best else np.nan
    return levels
