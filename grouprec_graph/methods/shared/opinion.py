"""From the members' predictions to the group's rating, with a say for trusted outsiders.

Steps 2 to 7 of GRITrust (Fang et al., 2018; reconstructed), which `blend` shares.
"""

import math
from functools import cached_property

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Floats, Ints, distinct, ratio, totals
from grouprec_graph.core.graph import Items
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
        links = near.trusts.nonzero()[0]
        room, shape = np.full(columns, len(links)), (len(context.members), columns)
        self.link, self.column, self.value = entries(links, near.others.rows, slot, room)
        self._cell, self._shape = near.owner[self.link] * columns + self.column, shape

    @cached_property
    def people(self) -> Ints:
        """For each item, how many different trusted people rated it."""
        others, columns = self._context.neighborhood.others, self._shape[1]
        pairs = distinct(others.key[self.link] * columns + self.column)
        return np.bincount(pairs % max(columns, 1), minlength=columns)

    def _summed(self, values: Floats | float) -> Floats:
        weighted = self._context.neighborhood.trusts[self.link] * values
        return totals(self._cell, weighted, math.prod(self._shape)).reshape(self._shape)

    @cached_property
    def total_trust(self) -> Floats:
        """Members × items: the summed trust in those who rated the item."""
        return self._summed(1.0)

    def means(self, caution: float, prior: Floats) -> Floats:
        """Members × items: their mean rating or NaN, drawn to `prior` as if by `caution` trust."""
        summed = self._summed(self.value) + (caution * prior if caution else 0)
        return summed / np.where(self.total_trust, self.total_trust + caution, np.nan)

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
        self.vetoed = np.zeros(len(items.key), np.bool_)
        if options.vetoes:
            self.vetoed[:] = (predictions < self.misery - TOLERANCE).any(axis=0)

        self.trusted = trusted
        self.outside, self.outside_say = self.core + np.nan, np.zeros(self.say.shape)
        self.pull, self.rating = np.zeros(len(items.key)), self.core  # pull is λ as applied
        if len(self.trusted.link):
            heard = self.trusted.means(caution, predictions)
            self.outside, self.outside_say = combine(strategy, heard, weights)
            alone, none = np.isnan(self.core), np.isnan(self.outside)
            self.pull = np.where(none, 0, np.where(alone, 1, self.balance))
            mixed = self.core + self.pull * (self.outside - self.core)
            self.rating = np.where(none, self.core, np.where(alone, self.outside, mixed))


def _balance(rule: str, predictions: Floats, context: Context, items: Items) -> Floats:
    if rule == "lvd":
        return balance.lambda_via_disagreement(predictions)
    scale = context.summary.scale
    if rule == "lvtp-mid":
        standard = np.full(len(items.key), scale.midpoint)
    elif rule == "lvtp-mean":
        standard = ratio(items.total, items.raters)
    else:
        standard = context.graph.medians(items.key)
    return balance.lambda_via_two_parties(predictions, standard, scale.span)
