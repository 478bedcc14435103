"""Strategies that combine ratings (Masthoff, 2004).

A strategy takes the members' ratings (rows are members, columns are items, NaN is "none") and
their weights. It returns each member's say, of any size: the group's rating is the mean weighted
by the say, so an explanation can always name who decided.
"""

from collections.abc import Callable

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Floats
from grouprec_graph.core.compiling import compiled

Strategy = Callable[[Floats, Floats], Floats]


def average(ratings: Floats, weights: Floats) -> Floats:
    return weights[:, None]


def least_misery(ratings: Floats, weights: Floats) -> Floats:
    return np.where(ratings <= np.fmin.reduce(ratings) + TOLERANCE, 1.0, 0.0)


def most_pleasure(ratings: Floats, weights: Floats) -> Floats:
    return np.where(ratings >= np.fmax.reduce(ratings) - TOLERANCE, 1.0, 0.0)


def combine(strategy: Strategy, ratings: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The group's ratings, and the members' shares of each, which add up to 1 where it exists.

    >>> combine(least_misery, np.array([[4.0, np.nan], [2.0, np.nan]]), np.ones(2))[0]
    array([ 2., nan])
    """
    return _weighted_means(ratings, strategy(ratings, weights))


@compiled
def _weighted_means(ratings: Floats, given: Floats) -> tuple[Floats, Floats]:
    means, say = np.empty(ratings.shape[1]), np.zeros(ratings.shape)
    for column in range(len(means)):
        total = weighted = 0.0
        for row in range(len(ratings)):
            if ratings[row, column] == ratings[row, column]:
                say[row, column] = given[row, min(column, given.shape[1] - 1)]
                total += say[row, column]
                weighted += say[row, column] * ratings[row, column]
        for row in range(len(ratings)):
            say[row, column] = say[row, column] / total if total > 0 else 0.0
        means[column] = weighted / total if total else np.nan
    return means, say
