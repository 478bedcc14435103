"""From the members' predictions to the group's rating, with a say for trusted outsiders.

Steps 2 to 7 of GRITrust (Fang et al., 2018; reconstructed), which `blend` shares.
"""

import numpy as np

from grouprec_graph.arrays import TOLERANCE, Floats, Ints, ratio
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
        room = np.full(columns, len(links))
        self.link, self.column, self.value = entries(links, *circle.others.arrays, slot, room)
        self.member, self.trust = poll.owner[self.link], circle.trusts[self.link]
        self.total_trust = self._by_member(self.trust)

    def _by_member(self, values: Floats) -> Floats:
        members, columns = self._shape
        cells = self.member * columns + self.column
        return np.bincount(cells, values, members * columns).reshape(self._shape).astype(float)

    def means(self) -> Floats:
        """Members × items: the trust-weighted mean, or NaN."""
        return ratio(self._by_member(self.trust * self.value), self.total_trust)

    def of(self, column: int) -> list[TrustedRating]:
        poll = self._poll
        return [
            TrustedRating(
                poll.members[self.member[at]],
                poll.circle.others.id(self.link[at]),
                float(self.trust[at]),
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
        strategy = load(STRATEGIES[options.strategy or "average"].code)
        self.predictions = predictions
        self.core, self.say = combine(strategy, predictions, weights)
        self.by_members = core is None
        if core is not None:
            self.core = core
        self.disagreement = balance.disagreement(predictions)
        self.balance = _balance(rule, predictions, poll, items)
        self.misery = scale.midpoint if options.misery is None else options.misery
        self.vetoed = (predictions < self.misery - TOLERANCE).any(axis=0) & options.vetoes

        self.trusted = Trusted(poll, slot, len(items.key))
        self.outside, self.outside_say = np.full(len(items.key), np.nan), 0 * self.say
        self.pull, self.rating = np.zeros(len(items.key)), self.core  # pull is λ as applied
        if len(self.trusted.link):
            heard = self.trusted.means()
            if caution:
                heard += (predictions - heard) * caution / (caution + self.trusted.total_trust)
            self.outside, self.outside_say = combine(strategy, heard, weights)
            no_core, no_outside = np.isnan(self.core), np.isnan(self.outside)
            self.pull = np.where(no_outside, 0, np.where(no_core, 1, self.balance))
            mixed = self.core + self.pull * (self.outside - self.core)
            self.rating = np.where(no_outside, self.core, np.where(no_core, self.outside, mixed))


def _balance(rule: str, predictions: Floats, poll: Poll, items: Items) -> Floats:
    if rule == "lvd":
        return balance.lambda_via_disagreement(predictions)
    scale = poll.summary.scale
    standard: Floats | float = scale.midpoint
    if rule == "lvtp-mean":
        standard = ratio(items.total, items.raters)
    elif rule == "lvtp-median":
        standard = poll.graph.medians(items.key)
    return balance.lambda_via_two_parties(predictions, standard, scale.span)
