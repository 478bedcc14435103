"""How far each member's ratings agree with those of the people linked to them."""

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Floats, Ints
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import Neighborhood, Summary
from grouprec_graph.methods.loops import overlaps, pearson

# Each is a number of imagined ratings at the mean, which steadies a figure from few real ones.
CENTER_DAMPING, OVERLAP_DAMPING = 6.0, 5.0
OPPOSED, EVIDENCE = -0.25, 4  # a Pearson below this, on at least so many items


class Agreement:
    """For each link: Pearson around damped means, and that shrunk for a small overlap.

    shrunk(u,v) = pearson(u,v) · |K| / (|K| + OVERLAP_DAMPING), where both rated the items K.
    The `factor` for a neighbor's weight is 1 + shrunk, or 0 for someone clearly opposed.
    """

    def __init__(self, neighborhood: Neighborhood, summary: Summary) -> None:
        links = (
            neighborhood.bounds,
            *neighborhood.others.arrays,
            neighborhood.mean,
            summary.mean,
            summary.keys,
        )
        own = neighborhood.members
        found = _compare(own.start, own.stop, own.item, own.value, neighborhood.own_mean, *links)
        self.center, self.pearson, self.shrunk, self.factor = found


@compiled
def _compare(
    own_start: Ints,
    own_stop: Ints,
    own_item: Ints,
    own_value: Floats,
    own_mean: Floats,
    bounds: Ints,
    start: Ints,
    stop: Ints,
    item: Ints,
    value: Floats,
    mean: Floats,
    overall: float,
    keys: int,
) -> tuple[Floats, Floats, Floats, Floats]:
    own = own_start, own_stop, own_item, own_value, _centers(own_start, own_stop, own_mean, overall)
    center = _centers(start, stop, mean, overall)
    sums = overlaps(*own, bounds[::2], start, stop, item, value, center, keys)
    correlation, shared = pearson(sums), sums[0]
    shrunk, factor = np.empty(len(shared)), np.empty(len(shared))
    for row in range(len(shared)):
        shrunk[row] = correlation[row] * shared[row] / (shared[row] + OVERLAP_DAMPING)
        opposed = (correlation[row] < OPPOSED - TOLERANCE) & (shared[row] >= EVIDENCE)
        factor[row] = 0 if opposed else 1 + shrunk[row]
    return center, correlation, shrunk, factor


@compiled
def _centers(start: Ints, stop: Ints, mean: Floats, overall: float) -> Floats:
    center = np.empty(len(start))
    for row in range(len(start)):
        count = stop[row] - start[row]
        center[row] = overall + (mean[row] - overall) * count / (count + CENTER_DAMPING)
    return center
