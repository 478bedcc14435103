"""Strategies that combine ratings (Masthoff, 2004).

A strategy takes the members' ratings (rows are members, columns are items, NaN is "none") and
their weights. It returns each member's say, of any size: the group's rating is the mean weighted
by the say, so an explanation can always name who decided.
"""

from collections.abc import Callable

import numpy as np

from grouprec_graph.arrays import TOLERANCE, Floats, ratio

Strategy = Callable[[Floats, Floats], Floats]


def average(ratings: Floats, weights: Floats) -> Floats:
    return weights[:, None]


def least_misery(ratings: Floats, weights: Floats) -> Floats:
    return 1.0 * (ratings <= np.fmin.reduce(ratings) + TOLERANCE)


def most_pleasure(ratings: Floats, weights: Floats) -> Floats:
    return 1.0 * (ratings >= np.fmax.reduce(ratings) - TOLERANCE)


def combine(strategy: Strategy, ratings: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The group's ratings, and the members' shares of each, which add up to 1 where it exists.

    >>> combine(least_misery, np.array([[4.0, np.nan], [2.0, np.nan]]), np.ones(2))[0]
    array([ 2., nan])
    """
    exists = ratings == ratings
    say = strategy(ratings, weights) * exists
    total = say.sum(axis=0)
    return ratio((say * np.where(exists, ratings, 0)).sum(axis=0), total), ratio(say, total, 0)
