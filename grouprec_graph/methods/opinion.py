"""From the members' predictions to the group's rating, with a say for trusted outsiders.

Steps 2 to 7 of GRITrust (Fang et al., 2018; reconstructed), which `blend` shares.
"""

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Floats, Ints, ratio
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import Items
from grouprec_graph.core.options import Options
from grouprec_graph.core.registry import STRATEGIES, load
from grouprec_graph.methods import balance
from grouprec_graph.methods.loops import entries
from grouprec_graph.methods.poll import Poll
from grouprec_graph.results import TrustedRating
from grouprec_graph.strategies.ratings import combine


class Trusted:
    """The real ratings of some items by the outsiders whom the members trust."""

    def __init__(self, poll: Poll, slot: Ints, columns: int) -> None:
        self._poll, neighborhood = poll, poll.neighborhood
        links = poll.owner, neighborhood.trusts, *neighborhood.others.arrays
        found = _trusted(*links, slot, len(poll.members), columns)
        self.link, self.column, self.value = found[:3]
        # Members × items: the summed trust in those who rated the item, and their mean or NaN.
        self.total_trust, self.means = found[3:]

    def of(self, column: int) -> list[TrustedRating]:
        poll = self._poll
        return [
            TrustedRating(
                poll.members[poll.owner[self.link[at]]],
                poll.neighborhood.others.id(self.link[at]),
                float(poll.neighborhood.trusts[self.link[at]]),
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
            heard = self.trusted.means
            if caution:
                heard = heard + (predictions - heard) * caution / (
                    caution + self.trusted.total_trust
                )
            self.outside, self.outside_say = combine(strategy, heard, weights)
            self.pull, self.rating = _mix(self.core, self.outside, self.balance)


@compiled
def _trusted(
    owner: Ints,
    trusts: Floats,
    start: Ints,
    stop: Ints,
    item: Ints,
    rating: Floats,
    slot: Ints,
    members: int,
    columns: int,
) -> tuple[Ints, Ints, Floats, Floats, Floats]:
    links, count = np.empty(len(trusts), np.int64), 0
    for row in range(len(trusts)):
        if trusts[row]:
            links[count], count = row, count + 1
    room = np.full(columns, count)
    link, column, value = entries(links[:count], start, stop, item, rating, slot, room)
    total, mean = np.zeros((members, columns)), np.zeros((members, columns))
    for at in range(len(link)):
        total[owner[link[at]], column[at]] += trusts[link[at]]
        mean[owner[link[at]], column[at]] += trusts[link[at]] * value[at]
    for member in range(members):
        for at in range(columns):
            mean[member, at] /= total[member, at]
    return link, column, value, total, mean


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
