"""The group as one user, and how well each member agrees with it (Nam, 2023)."""

from typing import NamedTuple

import numpy as np

from grouprec_graph.arrays import TOLERANCE, Floats, Ints
from grouprec_graph.graph import People
from grouprec_graph.methods.loops import means
from grouprec_graph.scale import Scale


class VirtualUser(NamedTuple):
    item: Ints
    value: Floats
    mean: float  # NaN where no member has rated anything
    correlation: Floats  # for each member


def virtual_user(members: People, scale: Scale, threshold: str | None) -> VirtualUser:
    """r(g,i) = Σ n(u)·r(u,i) / Σ n(u), over the (packed) members who rated i.

    corr(g,u) counts the items of u that u and g both like or both dislike. To like is to rate at
    or above one's own mean, or with the threshold "fixed", the scale's midpoint.
    """
    counts = members.counts
    owner, weight = np.arange(len(counts)).repeat(counts), counts.repeat(counts)
    rated = np.sort(members.item)
    item = np.append(rated[:1], rated[1:][rated[1:] != rated[:-1]])
    column = item.searchsorted(members.item)
    value = np.bincount(column, weight * members.value) / np.bincount(column, weight)
    mean = float(value.sum()) / len(value) if len(value) else np.nan
    fixed = threshold == "fixed"
    own_bar = scale.midpoint if fixed else means(*members.arrays)[owner]
    group_likes = value >= (scale.midpoint if fixed else mean) - TOLERANCE
    agrees = (members.value >= own_bar - TOLERANCE) == group_likes[column]
    return VirtualUser(item, value, mean, np.bincount(owner, agrees, len(counts)).astype(float))
