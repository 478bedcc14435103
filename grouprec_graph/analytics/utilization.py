"""The social utilization ratio (Fang et al., 2018): how often a group's answer can use trust."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grouprec_graph.analytics.reach import Reach, share

SIZES = range(2, 11)
GROUPS = 1_000  # of each size


@dataclass(frozen=True)
class Utilization:
    """Shares from 0 to 1. An item is reached if an outsider whom a member trusts has rated it."""

    size: int
    groups: int
    estimate: float  # 1 − (1 − p)^size
    by_group: float  # of the groups, those that reach any item
    by_group_new: float  # of the groups, those that reach an item that no member has rated
    by_new_item: float | None  # of the (group, item that only outsiders rated), those reached
    by_rated_item: float | None  # of the (group, item that a member rated), those reached


def trusting_share(reach: Reach) -> float | None:
    """p: among the users who rate, the share who trust someone."""
    trusts_someone = np.diff(reach.trusts.indptr)[reach.ratings_by_user > 0] > 0
    return share(trusts_someone.sum(), len(trusts_someone))


def binomial_estimate(p: float, size: int) -> float:
    """The chance that at least one member trusts someone.

    >>> round(binomial_estimate(0.41, 2), 2)
    0.65
    """
    return 1 - (1 - p) ** size


def measure(reach: Reach, groups: NDArray[np.intp]) -> Utilization:
    """Utilization over these groups, one in each row."""
    counts, (number, size) = reach.count(groups), groups.shape
    return Utilization(
        size=size,
        groups=number,
        estimate=binomial_estimate(trusting_share(reach) or 0.0, size),
        by_group=float((counts.new_reached + counts.rated_reached > 0).mean()),
        by_group_new=float((counts.new_reached > 0).mean()),
        by_new_item=share(counts.new_reached.sum(), (reach.rated_items - counts.rated).sum()),
        by_rated_item=share(counts.rated_reached.sum(), counts.rated.sum()),
    )


def by_size(reach: Reach, seed: int) -> list[Utilization]:
    """Utilization over random groups of users who rate, for each size that they can fill."""
    random, raters = np.random.default_rng(seed), np.flatnonzero(reach.ratings_by_user)
    return [
        measure(
            reach, np.array([random.choice(raters, size, replace=False) for _ in range(GROUPS)])
        )
        for size in SIZES
        if size <= len(raters)
    ]
