"""The group's score: the members' votes, scaled by both papers' rating."""

from functools import cached_property

import numpy as np

from grouprec_graph.core.arrays import (
    Floats,
    Ints,
    defined,
    ratio,
    totals,
)
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import APPROVAL, Items, People
from grouprec_graph.core.registry import load
from grouprec_graph.core.sorting import by_size
from grouprec_graph.methods.base import Method, Standing, settled
from grouprec_graph.methods.blend import reasons, standing, votes
from grouprec_graph.methods.blend.appeal import appeal
from grouprec_graph.methods.blend.ballot import cast
from grouprec_graph.methods.blend.settings import settings_of
from grouprec_graph.methods.blend.stage import near_of, remembered
from grouprec_graph.methods.blend.taste import influences
from grouprec_graph.methods.blend.trend import trend_of
from grouprec_graph.methods.blend.votes import NEED, count_votes
from grouprec_graph.methods.context import Context
from grouprec_graph.methods.shared.opinion import Opinion
from grouprec_graph.methods.shared.reasons import Lines
from grouprec_graph.methods.shared.virtual_user import virtual_user
from grouprec_graph.results import Basis, Because, Term
from grouprec_graph.strategies.wishes import Wishes


class Blend(Method):
    """score(i) = Σ_u weight(u) · relevance(u,i) · exp(verdict · (rating − mean p(u,i)) / span)"""

    relevance: Floats
    correlation: Floats
    neighbors_of = "each member's"

    def __init__(self, context: Context, items: Items) -> None:
        super().__init__(context, items)
        own, options = context.neighborhood.members, self.options
        self._settings = settings = settings_of(options)
        self._appeal = appeal(context, items, self.slot)
        self.relevance, expected = self._appeal.relevance, self._appeal.expected
        self.correlation = virtual_user(own, self.scale, options.threshold).correlation
        if self.scale.likes_only:
            self.rating = np.full(len(items.key), np.nan)
        else:
            say = _say(context.weights, self.correlation, context.counts)
            rule = options.balance or "lvtp-mean"
            self.opinion = Opinion(
                context, items, self.trusted, options, expected, say, rule, caution=settings.caution
            )
            self.rating = self.opinion.rating

    @property
    def enjoyed(self) -> Floats:
        return self._appeal.enjoyed

    @cached_property
    def shares(self) -> Floats:
        """Members × items: each member's part of each score."""
        worth, weights, strategy = self.relevance, self.context.weights, self.options.declared
        if any(counts := self.context.counts.tolist()) and not all(counts):
            worth = worth * self._restraint()[:, None]
        if self.opinion is not None:
            plain = self._appeal.expected
            if not strategy.is_mean:  # its rating stands in for each member's own
                plain, worth = (
                    np.full(plain.shape, self._appeal.usual.mean()),
                    worth / self._appeal.liking,
                )
            verdict = self.rating, plain, weights, self._appeal.objection
            worth = _moved(worth, *verdict, self._settings.verdict, self.scale.span)
        if not strategy.shares:
            shares: Floats = _weighted(weights, worth)
        else:
            wishes = Wishes(
                worth, self._appeal.expected, weights, self.scale, self.places, self.placed
            )
            shares = load(strategy.shares)(wishes)
        return shares

    def _restraint(self) -> Floats:
        """For each member, a factor up to 1 that keeps a newcomer from drowning the others."""
        known, settings = self.context.counts > 0, self._settings
        best = np.sort(self.relevance, axis=1)[:, -settings.newcomer_best :].sum(axis=1)
        doubt = settings.sure / self._appeal.votes[known].max(initial=1e-9)
        trusting = [basis == "trust" for basis in self._heard]
        times = np.where(trusting, min(max(doubt, 1), settings.newcomer_most), 1)
        return np.where(known, 1, np.minimum(ratio(times * best[known].max(), best, 1), 1))

    @cached_property
    def score(self) -> Floats:
        return _summed(self.shares)

    def _ranked(self) -> Ints:
        """Items that nobody votes for go by their rating."""
        order = by_size(self.score)
        if len(order) and not self.score[order[-1]]:
            return settled(order, self.score == 0, self.rating)
        return order

    @cached_property
    def _heard(self) -> list[Basis]:
        """Whether any candidate of each member has a weight, or else any contact."""
        heard = self.context.once(count_votes).figures[:, votes.BY_TASTE :].tolist()
        return ["ratings" if own else "trust" if trust else "popularity" for own, trust in heard]

    @cached_property
    def bases(self) -> list[Basis]:
        """Trust is no basis where popularity all but drowns its votes."""
        if "trust" not in self._heard:
            return self._heard
        figures, trend = self.context.once(count_votes).figures, remembered(trend_of, self.context)
        crowd = (
            self._appeal.popularity + figures[:, votes.FOLLOW, None] * trend.share[self.items.key]
        )
        strongest = (self._appeal.votes - crowd).max(axis=1, initial=0)
        faint = strongest < self._settings.faint * crowd.max(axis=1, initial=0)
        return [
            "popularity" if weak and basis == "trust" else basis
            for basis, weak in zip(self._heard, faint, strict=True)
        ]

    def _resting_on(self, basis: Basis) -> str:
        return super()._resting_on(basis) + ", and on what is popular" * (basis == "trust")

    def terms(self, column: int) -> list[Term]:
        """Each member's part of the score, split in proportion to the votes behind it.

        People's and popularity's terms are their votes as they would be without time. All that
        time adds or takes away is the trend's term.
        """
        context, found, near = self.context, self.context.neighborhood, self.context.once(near_of)
        own, ratings = self.ratings_by(found.members, column), self.ratings_by(found.others, column)
        weight, worth = (
            context.once(count_votes).weight,
            ratio(self.shares[:, column], self._appeal.votes[:, column], 0),
        )
        given = weight * cast(ratings, found.mean, near.norms, self._settings.half_vote)
        terms = [
            Term(
                "trust" if found.ties[link] else "neighbor",
                found.others.id(link),
                self.members[found.owner[link]],
                float(given[link] * worth[found.owner[link]]),
                None if self.scale.likes_only else float(ratings[link]),
                float(weight[link]),
            )
            for link in ((given > 0) & np.isnan(own)[found.owner]).nonzero()[0]
        ]
        need = context.once(count_votes).figures[:, NEED]
        popular = need * self.items.approval[column] / (APPROVAL * context.summary.users)
        by_time = self._appeal.votes[:, column] - popular - totals(found.owner, given, len(own))
        for at, member in enumerate(self.members):
            if (rating := defined(own[at])) is not None:
                terms.append(
                    Term("own-rating", member, member, float(self.shares[at, column]), rating)
                )
                continue
            terms.append(Term("popularity", None, member, float(popular[at] * worth[at])))
            if remembered(trend_of, context).pace:
                terms.append(Term("trend", None, member, float(by_time[at] * worth[at])))
        return terms

    def because(self, column: int) -> dict[str, Because]:
        if self.scale.likes_only:
            return {}
        unrated = np.isnan(self.ratings_by(self.context.neighborhood.members, column))
        item = self.items.columns(np.array([column]))
        return influences(self.context, item, unrated.nonzero()[0].tolist())

    def lines(self, columns: Ints) -> Lines:
        return reasons.lines(self.context, self.items, columns)

    def standing(self, person: People, column: int | None) -> Standing:
        return standing.standing(self.context, self.correlation, person.id(0))

    def why_not(self, person: People, found: Standing, column: int | None) -> str:
        return standing.why_not(found, self._settings)


@compiled
def _say(weights: Floats, correlation: Floats, ratings: Ints) -> Floats:
    """In the group's rating: more for a member who agrees with the group on more of their items."""
    say = np.empty(len(weights))
    for row in range(len(say)):
        say[row] = weights[row] * (correlation[row] + 1) / (ratings[row] + 2)
    return say


@compiled
def _weighted(weights: Floats, worth: Floats) -> Floats:
    shares = np.empty(worth.shape)
    for row, column in np.ndindex(worth.shape):
        shares[row, column] = weights[row] * worth[row, column]
    return shares


@compiled
def _summed(shares: Floats) -> Floats:
    score = np.zeros(shares.shape[1])
    for row, column in np.ndindex(shares.shape):
        score[column] += shares[row, column]
    return score


@compiled
def _moved(
    worth: Floats,
    rating: Floats,
    plain: Floats,
    weights: Floats,
    objection: Floats,
    verdict: float,
    span: float,
) -> Floats:
    """The worth, scaled by how far the group's rating is from the mean of the `plain` ones."""
    moved = np.empty(worth.shape)
    for column in range(len(rating)):
        total = weighted = against = 0.0
        for row in range(len(weights)):
            total, weighted = total + weights[row], weighted + weights[row] * plain[row, column]
            against += objection[row, column]
        move = verdict * (rating[column] - weighted / total) + against
        factor = np.exp(max(move / span, -30))
        for row in range(len(weights)):
            moved[row, column] = worth[row, column] * factor
    return moved
