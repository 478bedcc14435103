"""How far each member's ratings agree with those of the people linked to them."""

import numpy as np

from grouprec_graph.arrays import Floats, Ints
from grouprec_graph.compiling import compiled
from grouprec_graph.graph import Circle, Summary
from grouprec_graph.methods.loops import overlaps, pearson

# Each is a number of imagined ratings at the mean, which steadies a figure from few real ones.
CENTER_DAMPING, OVERLAP_DAMPING = 6.0, 5.0


class Agreement:
    """For each link: Pearson around damped means, and that shrunk for a small overlap.

    shrunk(u,v) = pearson(u,v) · |K| / (|K| + OVERLAP_DAMPING), where both rated the items K.
    """

    def __init__(self, circle: Circle, own_mean: Floats, mean: Floats, summary: Summary) -> None:
        own, others = circle.members, circle.others
        self.center = _centers(others.start, others.stop, mean, summary.mean)
        mine = *own.arrays, _centers(own.start, own.stop, own_mean, summary.mean)
        sums = overlaps(*mine, circle.bounds[::2].copy(), *others.arrays, self.center, summary.keys)
        self.pearson, shared = pearson(sums), sums[0]
        self.shrunk: Floats = self.pearson * shared / (shared + OVERLAP_DAMPING)


@compiled
def _centers(start: Ints, stop: Ints, mean: Floats, overall: float) -> Floats:
    center = np.empty(len(start))
    for row in range(len(start)):
        count = stop[row] - start[row]
        center[row] = overall + (mean[row] - overall) * count / (count + CENTER_DAMPING)
    return center
