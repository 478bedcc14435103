"""The rating that `blend` expects from each member."""

import numpy as np

from grouprec_graph.arrays import Floats, Ints
from grouprec_graph.compiling import compiled
from grouprec_graph.graph import Items
from grouprec_graph.methods.poll import Poll

# Each is a number of imagined ratings at the mean, which steadies a figure from few real ones.
ITEM_DAMPING, MEMBER_DAMPING = 15.0, 3.5
ITEM_WEIGHT = 0.7  # of the item's own bias, beside neighbors whose say is at most 1 each
ANYONE = 0.001  # the say of a neighbor who shows no agreement
TRUSTED = 0.01  # what full trust adds to a say


class MemberRatings:
    """p(u,i) = usual(u) + (Σ s·(r(v,i) − center(v)) + ITEM_WEIGHT·bias(i)) / (Σ s + ITEM_WEIGHT)

    The sums run over the member's circle. s, a link's say, is the square of its positive, shrunk
    Pearson correlation.
    """

    def __init__(self, poll: Poll) -> None:
        circle, self._mean = poll.circle, poll.summary.mean
        own, facts = circle.members, (circle.item_total, circle.item_count, self._mean)
        self.usual = _usual(own.start, own.stop, own.value, *facts)
        self.say = ANYONE + np.maximum(poll.agreement.shrunk, 0) ** 2
        if poll.trust is not None:
            self.say += TRUSTED * poll.trust

    def lift(self, residuals: Floats, say: Floats, items: Items) -> Floats:
        """Members × items: p(u,i) − usual(u), from the two sums that `Poll.gather` gives."""
        return _lift(residuals, say, items.total, items.raters, self._mean)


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
def _lift(residuals: Floats, say: Floats, total: Floats, raters: Ints, overall: float) -> Floats:
    lift = np.empty(residuals.shape)
    for column in range(len(total)):
        prior = ITEM_WEIGHT * _bias(total[column], raters[column], overall)
        for row in range(len(lift)):
            weight = say[row, column] + ITEM_WEIGHT
            lift[row, column] = (residuals[row, column] + prior) / weight
    return lift
