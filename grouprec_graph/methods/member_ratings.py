"""The rating that `blend` expects from each member."""

import numpy as np

from grouprec_graph.arrays import Floats, Ints, compiled
from grouprec_graph.graph import Items
from grouprec_graph.methods.loops import overlaps
from grouprec_graph.methods.poll import Poll
from grouprec_graph.methods.similarity import pearson

# Each is a number of imagined ratings at the mean, which steadies a figure from few real ones.
ITEM_DAMPING, MEMBER_DAMPING, NEIGHBOR_DAMPING, OVERLAP_DAMPING = 15.0, 3.5, 6.0, 5.0
ITEM_WEIGHT = 0.7  # of the item's own bias, beside neighbors whose agreement is at most 1 each
ANYONE = 0.001  # the agreement of a neighbor who shows none
TRUSTED = 0.01  # what full trust adds to agreement


class MemberRatings:
    """p(u,i) = usual(u) + (Σ s·(r(v,i) − center(v)) + ITEM_WEIGHT·bias(i)) / (Σ s + ITEM_WEIGHT)

    The sums run over the member's circle. s, the agreement, is the square of the positive Pearson
    correlation, shrunk for small overlaps.
    """

    def __init__(self, poll: Poll) -> None:
        circle, self._mean = poll.circle, poll.summary.mean
        own, others = circle.members, circle.others
        facts = circle.item_total, circle.item_count, self._mean
        self.usual = _usual(own.start, own.stop, own.value, *facts)
        self.center = _centers(others.start, others.stop, poll.mean, self._mean)
        mine = *own.arrays, _centers(own.start, own.stop, poll.own_mean, self._mean)
        bounds = circle.bounds[::2].copy()
        sums = overlaps(*mine, bounds, *others.arrays, self.center, poll.summary.keys)
        self.pearson = pearson(sums)
        self.agreement = _agreement(self.pearson, sums[0])
        if poll.trust is not None:
            self.agreement += TRUSTED * poll.trust

    def lift(self, residuals: Floats, agreement: Floats, items: Items) -> Floats:
        """Members × items: p(u,i) − usual(u), from the two sums that `Poll.gather` gives."""
        return _lift(residuals, agreement, items.total, items.raters, self._mean)


@compiled
def _bias(total: float, raters: int, overall: float) -> float:
    return (total - raters * overall) / (raters + ITEM_DAMPING)


@compiled
def _usual(
    start: Ints, stop: Ints, value: Floats, total: Floats, raters: Ints, overall: float
) -> Floats:
    """What each member gives an average item."""
    usual = np.zeros(len(start))
    for row in range(len(start)):
        for entry in range(start[row], stop[row]):
            usual[row] += value[entry] - overall - _bias(total[entry], raters[entry], overall)
        usual[row] = overall + usual[row] / (stop[row] - start[row] + MEMBER_DAMPING)
    return usual


@compiled
def _centers(start: Ints, stop: Ints, mean: Floats, overall: float) -> Floats:
    center = np.empty(len(start))
    for row in range(len(start)):
        count = stop[row] - start[row]
        center[row] = overall + (mean[row] - overall) * count / (count + NEIGHBOR_DAMPING)
    return center


@compiled
def _agreement(correlation: Floats, shared: Floats) -> Floats:
    agreement = np.empty(len(shared))
    for row in range(len(shared)):
        shrunk = max(correlation[row], 0) * shared[row] / (shared[row] + OVERLAP_DAMPING)
        agreement[row] = ANYONE + shrunk * shrunk
    return agreement


@compiled
def _lift(
    residuals: Floats, agreement: Floats, total: Floats, raters: Ints, overall: float
) -> Floats:
    lift = np.empty(residuals.shape)
    for column in range(len(total)):
        prior = ITEM_WEIGHT * _bias(total[column], raters[column], overall)
        for row in range(len(lift)):
            weight = agreement[row, column] + ITEM_WEIGHT
            lift[row, column] = (residuals[row, column] + prior) / weight
    return lift
