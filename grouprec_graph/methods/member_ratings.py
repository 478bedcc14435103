"""The rating that `blend` expects from each member."""

import numpy as np

from grouprec_graph.arrays import Floats, Ints
from grouprec_graph.graph import Items
from grouprec_graph.methods.loops import overlaps
from grouprec_graph.methods.poll import Poll
from grouprec_graph.methods.similarity import pearson

# Each is a number of imagined ratings at the mean, which steadies a figure from few real ones.
ITEM_DAMPING, MEMBER_DAMPING, NEIGHBOR_DAMPING, OVERLAP_DAMPING = 15.0, 3.5, 6.0, 5.0
ITEM_WEIGHT = 0.7  # of the item's own bias, beside neighbors whose agreement is at most 1 each
ANYONE = 0.001  # the agreement of a neighbor who shows none
TRUSTED = 0.3  # what full trust adds to agreement
SHARP = 2.0


class MemberRatings:
    """p(u,i) = usual(u) + (Σ_v s·(r(v,i) − center(v)) + ITEM_WEIGHT·bias(i)) / (Σ_v s + ITEM_WEIGHT)

    s, the agreement, is the square of the positive Pearson correlation, shrunk for small overlaps.
    """

    def __init__(self, poll: Poll) -> None:
        circle, self._mean = poll.circle, poll.summary.mean
        own, others = circle.members, circle.others
        residual = own.value - self._mean - self._bias(circle.item_total, circle.item_count)
        offset = np.bincount(poll.own_owner, residual, len(poll.members))
        self.usual: Floats = self._mean + offset / (poll.counts + MEMBER_DAMPING)
        self.center = self._center(poll.mean, others.counts)
        mine = *own.arrays, self._center(poll.own_mean, poll.counts), circle.bounds[::2].copy()
        sums = overlaps(*mine, *others.arrays, self.center, poll.summary.keys)
        self.pearson = pearson(sums)
        shrunk = np.maximum(self.pearson, 0) * sums[0] / (sums[0] + OVERLAP_DAMPING)
        self.agreement: Floats = ANYONE + shrunk**SHARP + TRUSTED * poll.trust

    def _bias(self, total: Floats, raters: Ints) -> Floats:
        return (total - raters * self._mean) / (raters + ITEM_DAMPING)

    def _center(self, mean: Floats, counts: Ints) -> Floats:
        return self._mean + (mean - self._mean) * counts / (counts + NEIGHBOR_DAMPING)

    def lift(self, residuals: Floats, agreement: Floats, items: Items) -> Floats:
        """Members × items: p(u,i) − usual(u), from the two sums that `Poll.gather` gives."""
        bias = self._bias(items.total, items.raters)
        return (residuals + ITEM_WEIGHT * bias) / (agreement + ITEM_WEIGHT)
