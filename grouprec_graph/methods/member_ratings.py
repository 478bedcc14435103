"""The rating that `blend` expects from each member."""

import numpy as np

from grouprec_graph.core.arrays import Floats, Ints
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import Items
from grouprec_graph.methods.poll import Poll

# Each is a number of imagined ratings at the mean, which steadies a figure from few real ones.
ITEM_DAMPING, MEMBER_DAMPING = 15.0, 3.5
ITEM_WEIGHT = 0.7  # of the item's own bias, beside neighbors whose say is at most 1 each
ANYONE = 0.001  # the say of a neighbor who shows no agreement
TRUSTED = 0.01  # what full trust adds to a say


class MemberRatings:
    """p(u,i) = usual(u) + (Σ s·(r(v,i) − center(v)) + ITEM_WEIGHT·bias(i)) / (Σ s + ITEM_WEIGHT)

    The sums run over the member's neighborhood. s, a link's say, is the square of its
    positive, shrunk
    Pearson correlation.
    """

    def __init__(self, poll: Poll) -> None:
        neighborhood, self._summary = poll.neighborhood, poll.summary
        own, facts = (
            neighborhood.members,
            (neighborhood.item_total, neighborhood.item_count, poll.summary.mean),
        )
        self.usual = _usual(own.start, own.stop, own.value, *facts)
        self.say = _say(poll.agreement.shrunk)
        if poll.trust is not None:
            self.say += TRUSTED * poll.trust

    def expect(self, sums: Floats, items: Items) -> tuple[Floats, Floats]:
        """Members × items: p(u,i) within the scale, and p(u,i) − usual(u), from `Poll.gather`."""
        scale = self._summary.scale
        known = items.total, items.raters, self._summary.mean, scale.low, scale.high
        return _expect(self.usual, sums, *known)


@compiled
def _say(shrunk: Floats) -> Floats:
    say = np.empty(len(shrunk))
    for link in range(len(say)):
        say[link] = ANYONE + max(shrunk[link], 0) ** 2
    return say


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
def _expect(
    usual: Floats,
    sums: Floats,
    total: Floats,
    raters: Ints,
    overall: float,
    low: float,
    high: float,
) -> tuple[Floats, Floats]:
    expected, lift = np.empty(sums.shape[1:]), np.empty(sums.shape[1:])
    for column in range(len(total)):
        prior = ITEM_WEIGHT * _bias(total[column], raters[column], overall)
        for row in range(len(usual)):
            weight = sums[2, row, column] + ITEM_WEIGHT
            lift[row, column] = (sums[1, row, column] + prior) / weight
            expected[row, column] = min(max(usual[row] + lift[row, column], low), high)
    return expected, lift
