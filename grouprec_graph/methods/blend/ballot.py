"""What one rating counts for."""

from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Floats
from grouprec_graph.core.compiling import compiled, inner
from grouprec_graph.core.graph import Summary


class Norms(NamedTuple):
    """What the compiled loops need to know of a dataset."""

    keys: int
    users: int
    mean: float
    low: float
    high: float
    midpoint: float
    span: float

    @classmethod
    def of(cls, summary: Summary) -> Norms:
        scale = summary.scale.low, summary.scale.high, summary.scale.midpoint, summary.scale.span
        return cls(summary.keys, summary.users, summary.mean, *scale)


@inner
def bars(mean: float, norms: Norms) -> tuple[float, float]:
    """For a person with this mean: the lowest rating that votes, and the lowest that likes.

    A rating casts no vote if it is below the scale's midpoint, and also below the person's mean or
    the dataset's.
    """
    floor = min(norms.midpoint, max(mean, norms.mean))
    return floor - TOLERANCE, max(mean, floor) - TOLERANCE


@inner
def vote(rating: float, floor: float, bar: float, half: float) -> float:
    return half * (rating >= floor) + (1 - half) * (rating >= bar)


@compiled
def cast(ratings: Floats, means: Floats, norms: Norms, half: float) -> Floats:
    """The vote of each rating, whose owner has that mean."""
    votes = np.empty(len(ratings))
    for at in range(len(ratings)):
        floor, bar = bars(means[at], norms)
        votes[at] = vote(ratings[at], floor, bar, half)
    return votes
