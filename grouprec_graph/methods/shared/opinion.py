"""From the members' predictions to the group's rating, with a say for trusted outsiders.

Steps 2 to 7 of GRITrust (Fang et al., 2018; reconstructed), which `blend` shares.
"""

from functools import cached_property

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Flags, Floats, Ints, distinct
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import Items, Rows
from grouprec_graph.core.options import Options
from grouprec_graph.core.registry import load
from grouprec_graph.methods.context import Context
from grouprec_graph.methods.shared import balance
from grouprec_graph.methods.shared.loops import entries
from grouprec_graph.results import TrustedRating
from grouprec_graph.strategies.ratings import combine


class Trusted:
    """The real ratings of some items by the outsiders whom the members trust."""

    def __init__(self, context: Context, slot: Ints, columns: int) -> None:
        self._context, near = context, context.neighborhood
        self._shape = len(context.members), columns
        found = _trusted(near.trusts, near.bounds, near.others.rows, slot, columns)
        self.link, self.column, self.value = found[:3]
        # Members × items: the summed trust in those who rated the item, and Σ trust · rating.
        self.total_trust, self.total_rating = found[3][0], found[3][1]

    @cached_property
    def people(self) -> Ints:
        """For each item, how many different trusted people rated it."""
        others, columns = self._context.neighborhood.others, self._shape[1]
        pairs = distinct(others.key[self.link] * columns + self.column)
        return np.bincount(pairs % max(columns, 1), minlength=columns)

    def of(self, column: int) -> list[TrustedRating]:
        context = self._context
        return [
            TrustedRating(
                context.members[context.neighborhood.owner[self.link[at]]],
                context.neighborhood.others.id(self.link[at]),
                float(context.neighborhood.trusts[self.link[at]]),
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
        context: Context,
        items: Items,
        trusted: Trusted,
        options: Options,
        predictions: Floats,
        weights: Floats,
        rule: str,
        core: Floats | None = None,
        caution: float = 0.0,
    ) -> None:
        scale = context.summary.scale
        strategy = load(options.declared.code)
        self.predictions = predictions
        self.core, self.say = combine(strategy, predictions, weights)
        self.by_members = core is None
        if core is not None:
            self.core = core
        self.disagreement = balance.disagreement(predictions)
        self.balance = _balance(rule, predictions, context, items)
        self.misery = scale.midpoint if options.misery is None else options.misery
        self.trusted, self._vetoes, self.rating = trusted, options.vetoes, self.core
        if len(trusted.link):
            heard = _heard(trusted.total_trust, trusted.total_rating, predictions, caution)
            self.outside, self.outside_say = combine(strategy, heard, weights)
            self.pull, self.rating = _mix(self.core, self.outside, self.balance)

    @cached_property
    def vetoed(self) -> Flags:
        return np.any(self.predictions < self.misery - TOLERANCE, axis=0) & self._vetoes

    # What these are where no trusted outsider has rated any of the items:

    @cached_property
    def outside(self) -> Floats:
        return np.full(len(self.core), np.nan)

    @cached_property
    def outside_say(self) -> Floats:
        return np.zeros(self.say.shape)

    @cached_property
    def pull(self) -> Floats:
        """λ as applied."""
        return np.zeros(len(self.core))


@compiled
def _trusted(
    trusts: Floats, bounds: Ints, others: Rows, slot: Ints, columns: int
) -> tuple[Ints, Ints, Floats, Floats]:
    links = trusts.nonzero()[0]
    link, column, value = entries(links, others, slot, np.full(columns, len(links)))
    sums, member = np.zeros((2, len(bounds) // 2, columns)), 0
    for at in range(len(link)):
        while link[at] >= bounds[2 * member + 2]:
            member += 1
        sums[0, member, column[at]] += trusts[link[at]]
        sums[1, member, column[at]] += trusts[link[at]] * value[at]
    return link, column, value, sums


@compiled
def _heard(trust: Floats, rating: Floats, predictions: Floats, caution: float) -> Floats:
    """Members × items: the mean rating of those whom the member trusts, or NaN."""
    heard = np.full(trust.shape, np.nan)
    for cell in np.ndindex(trust.shape):
        if trust[cell]:
            prior = caution * predictions[cell] if caution else 0.0
            heard[cell] = (rating[cell] + prior) / (trust[cell] + caution)
    return heard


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


def _balance(rule: str, predictions: Floats, context: Context, items: Items) -> Floats:
    if rule == "lvd":
        return balance.lambda_via_disagreement(predictions)
    scale = context.summary.scale
    if rule == "lvtp-mid":
        standard = np.full(len(items.key), scale.midpoint)
    elif rule == "lvtp-mean":
        standard = _mean_ratings(items.facts.at, items.facts.total, items.facts.raters)
    else:
        standard = context.graph.medians(items.key)
    return balance.lambda_via_two_parties(predictions, standard, scale.span)


@compiled
def _mean_ratings(rows: Ints, total: Floats, raters: Ints) -> Floats:
    mean = np.empty(len(rows))
    for at, row in enumerate(rows):
        mean[at] = total[row] / raters[row] if raters[row] else np.nan
    return mean
