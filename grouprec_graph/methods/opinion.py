"""From the members' predictions to the group's rating, with a say for trusted outsiders.

Steps 2 to 7 of GRITrust (Fang et al., 2018; reconstructed), which `blend` shares.
"""

from functools import cached_property

import numpy as np

from grouprec_graph.arrays import TOLERANCE, Floats, Ints, ratio, totals
from grouprec_graph.compiling import compiled
from grouprec_graph.graph import Items
from grouprec_graph.methods import balance
from grouprec_graph.methods.loops import entries
from grouprec_graph.methods.poll import Poll
from grouprec_graph.options import Options
from grouprec_graph.registry import STRATEGIES, load
from grouprec_graph.results import TrustedRating
from grouprec_graph.strategies.ratings import combine


class Trusted:
    """The real ratings of some items by the outsiders whom the members trust."""

    def __init__(self, poll: Poll, slot: Ints, columns: int) -> None:
        self._poll, self._shape = poll, (len(poll.members), columns)
        circle = poll.circle
        links = circle.trusts.nonzero()[0]
        room = np.zeros(columns, np.int64) + len(links)
        self.link, self.column, self.value = entries(links, *circle.others.arrays, slot, room)

    @cached_property
    def total_trust(self) -> Floats:
        """Members × items: the summed trust in those who rated the item."""
        return self._by_member(1.0)

    def _by_member(self, values: Floats | float) -> Floats:
        (members, columns), poll = self._shape, self._poll
        cells = poll.owner[self.link] * columns + self.column
        weighted = poll.circle.trusts[self.link] * values
        return totals(cells, weighted, members * columns).reshape(self._shape)

    def means(self) -> Floats:
        """Members × items: the trust-weighted mean, or NaN."""
        return ratio(self._by_member(self.value), self.total_trust)

    def of(self, column: int) -> list[TrustedRating]:
        poll = self._poll
        return [
            TrustedRating(
                poll.members[poll.owner[self.link[at]]],
                poll.circle.others.id(self.link[at]),
                float(poll.circle.trusts[self.link[at]]),
                float(self.value[at]),
            )
            for at in (self.column == column).nonzero()[0]
        ]


class Opinion:
    """rating = (1 − λ) · CGP + λ · OAR, or whichever of the two exists.

    `core` is the CGP: the strategy over the predictions, unless the caller has its own. `outside`
    is the OAR: the strategy over each member's trusted outsiders. `caution` draws each member's
    outsiders toward that member's own prediction, as if by that much more trust.
    """

    def __init__(
        self,
        poll: Poll,
        items: Items,
        slot: Ints,
        options: Options,
        predictions: Floats,
        weights: Floats,
        rule: str,
        core: Floats | None = None,
        caution: float = 0.0,
    ) -> None:
        scale = poll.summary.scale
        self.strategy = strategy = load(STRATEGIES[options.strategy or "average"].code)
        self.predictions = predictions
        self.core, self.say = combine(strategy, predictions, weights)
        self.by_members = core is None
        if core is not None:
            self.core = core
        self.disagreement = balance.disagreement(predictions)
        self.balance = _balance(rule, predictions, poll, items)
        self.misery = scale.midpoint if options.misery is None else options.misery
        self.vetoed = np.zeros(len(items.key), np.bool_)
        if options.vetoes:
            self.vetoed[:] = (predictions < self.misery - TOLERANCE).any(axis=0)

        self.trusted = Trusted(poll, slot, len(items.key))
        self.outside, self.outside_say = self.core + np.nan, np.zeros(self.say.shape)
        self.pull, self.rating = np.zeros(len(items.key)), self.core  # pull is λ as applied
        if len(self.trusted.link):
            heard = self.trusted.means()
            if caution:
                heard += (predictions - heard) * caution / (caution + self.trusted.total_trust)
            self.outside, self.outside_say = combine(strategy, heard, weights)
            self.pull, self.rating = _mix(self.core, self.outside, self.balance)


@compiled
def _mix(core: Floats, outside: Floats, balance: Floats) -> tuple[Floats, Floats]:
    pull, rating = np.zeros(len(core)), core.copy()
    for column in range(len(core)):
        if np.isnan(outside[column]):
            continue
        if np.isnan(core[column]):
            pull[column], rating[column] = 1, outside[column]
        else:
            pull[column] = balance[column]
            rating[column] += balance[column] * (outside[column] - core[column])
    return pull, rating


def _balance(rule: str, predictions: Floats, poll: Poll, items: Items) -> Floats:
    if rule == "lvd":
        return balance.lambda_via_disagreement(predictions)
    scale = poll.summary.scale
    if rule == "lvtp-mid":
        standard = np.full(len(items.key), scale.midpoint)
    elif rule == "lvtp-mean":
        standard = ratio(items.total, items.raters)
    else:
        standard = poll.graph.medians(items.key)
    return balance.lambda_via_two_parties(predictions, standard, scale.span)
