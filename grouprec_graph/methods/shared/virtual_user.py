"""The group as one user, and how well each member agrees with it (Nam, 2023)."""

from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Floats, Ints
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import People
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.sorting import ordered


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
    bar = scale.midpoint if threshold == "fixed" else np.nan
    return VirtualUser(*_merge(*members[2:], bar))


@compiled
def _merge(
    start: Ints, stop: Ints, item: Ints, value: Floats, bar: float
) -> tuple[Ints, Floats, float, Floats]:
    size, column = np.empty(len(item)), np.empty(len(item), np.int64)
    for member in range(len(start)):
        for entry in range(start[member], stop[member]):
            size[entry], column[entry] = stop[member] - start[member], item[entry]
    items, sums, sizes = np.empty(len(item), np.uint32), np.zeros(len(item)), np.zeros(len(item))
    count, total = 0, 0.0
    for entry in ordered(column):
        count += count == 0 or items[count - 1] != item[entry]
        column[entry], items[count - 1] = count - 1, item[entry]
        sums[count - 1] += size[entry] * value[entry]
        sizes[count - 1] += size[entry]
    for at in range(count):
        sums[at] /= sizes[at]
        total += sums[at]
    mean, correlation = total / count if count else np.nan, np.zeros(len(start))
    for member in range(len(start)):
        own = 0.0
        for entry in range(start[member], stop[member]):
            own += value[entry]
        own_bar, group_bar = (
            (bar, bar) if bar == bar else (own / max(stop[member] - start[member], 1), mean)
        )
        for entry in range(start[member], stop[member]):
            likes = value[entry] >= own_bar - TOLERANCE
            correlation[member] += likes == (sums[column[entry]] >= group_bar - TOLERANCE)
    return items[:count], sums[:count], mean, correlation
