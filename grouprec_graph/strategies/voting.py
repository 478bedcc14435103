"""Strategies from social choice, as Masthoff (2004) lists them for groups. Each orders a list.

An item that is worth nothing to a member gets no part of its score from them.
"""

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Floats, ratio
from grouprec_graph.strategies.wishes import Wishes

APART = 1e-9  # two worths that differ by less than this share are a tie


def borda(wishes: Wishes) -> Floats:
    """Borda count (Borda, 1781): a point from each member for each item that they rank lower.

    >>> borda(Wishes(np.array([[9, 0.2, 0.1], [1, 2, 2.0]]), None, np.ones(2), None, 3, None))
    array([[2., 1., 0.],
           [0., 1., 1.]])
    """
    points = np.array([np.sort(row).searchsorted(row * (1 - APART)) for row in wishes.worth])
    shares: Floats = wishes.weights[:, None] * points
    return shares


def approval(wishes: Wishes) -> Floats:
    """Approval voting (Brams and Fishburn, 1978): a point for each rating above mid-scale.

    Worth breaks ties: all of it together stays below the lightest member's point.
    """
    weights, worth = wishes.weights, wishes.worth
    approves = (wishes.ratings > wishes.scale.midpoint + TOLERANCE) & (worth > 0)
    slight = 0.1 * weights.min() / weights.sum() * ratio(worth, np.array(worth.max(initial=0)), 0)
    shares: Floats = weights[:, None] * (approves + slight)
    return shares


def multiplicative(wishes: Wishes) -> Floats:
    """Multiplicative utilitarian (Masthoff, 2004): the product of the members' worths.

    Its root keeps large groups in range, and is shared out by weight. A member to whom nothing is
    worth anything abstains.

    >>> multiplicative(Wishes(np.array([[9, 4.0], [1, 4]]), None, np.ones(2), None, 2, None)).sum(0)
    array([3., 4.])
    """
    weights = wishes.weights * wishes.worth.any(axis=1)
    say = ratio(weights, np.array(weights.sum()), 0)[:, None]
    shares: Floats = say * (wishes.worth**say).prod(axis=0)
    return shares


def most_respected(wishes: Wishes) -> Floats:
    """Most respected person (Masthoff, 2004): only the members of the highest weight are heard."""
    shares: Floats = (wishes.weights == wishes.weights.max())[:, None] * wishes.worth
    return shares
