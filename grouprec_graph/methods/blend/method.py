"""The group's score: the members' votes, scaled by both papers' rating."""

from functools import cached_property

import numpy as np

from grouprec_graph.core.arrays import Floats, Ints, by_size, defined, ratio
from grouprec_graph.core.graph import Items, People
from grouprec_graph.core.registry import load
from grouprec_graph.methods.base import Method, Standing, settled
from grouprec_graph.methods.blend import standing, votes
from grouprec_graph.methods.blend.settings import settings_of
from grouprec_graph.methods.blend.taste import says, taste
from grouprec_graph.methods.blend.weights import weigh
from grouprec_graph.methods.context import Context
from grouprec_graph.methods.shared import reasons
from grouprec_graph.methods.shared.opinion import Opinion
from grouprec_graph.methods.shared.virtual_user import virtual_user
from grouprec_graph.results import Basis, Term
from grouprec_graph.strategies.wishes import Wishes


class Blend(Method):
    """score(i) = Σ_u weight(u) · relevance(u,i) · exp(verdict · (rating − mean prediction) / span)

    relevance(u,i) = voice(u) · votes(u,i)² · fame(i) · exp(liking · (p(u,i) − usual(u)) / span)
    """

    relevance: Floats
    correlation: Floats
    neighbors_of = "each member's"

    def __init__(self, context: Context, items: Items) -> None:
        super().__init__(context, items)
        own, options = context.neighborhood.members, self.options
        self._settings = settings = settings_of(options)
        heard = votes.hear(context, self.slot, len(items.key), context.once(says))
        self._fans, self._popularity = heard.fans[1:].T.tolist(), votes.popularity(context, items)
        self._votes = heard.votes + self._popularity
        self._usual, lift, expected = taste(context, heard, items)
        self._objection: Floats | float = 0.0  # of those who have seen it and think it poor
        if self.slot.take(own.item).max(initial=-1) >= 0:
            given = self.own_ratings()
            member = (seen := given == given).nonzero()[0]
            expected[seen] = ratings = given[seen]
            self._votes[seen] = votes.own_votes(context, member, ratings)
            lift[seen] = ratings - self._usual[member]
            self._objection = settings.liking * np.minimum(lift * seen, 0).sum(axis=0)
        self._expected, self._liking = expected, np.exp(settings.liking / self.scale.span * lift)
        self.relevance = votes.relevance(context, self._votes, items) * self._liking

        self.correlation = virtual_user(own, self.scale, options.threshold).correlation
        if self.scale.likes_only:
            self.rating = np.full(len(items.key), np.nan)
        else:
            say = context.weights * (self.correlation + 1) / (context.counts + 2)
            rule = options.balance or "lvtp-mean"
            self.opinion = Opinion(
                context, items, self.trusted, options, expected, say, rule, caution=settings.caution
            )
            self.rating = self.opinion.rating

    @cached_property
    def shares(self) -> Floats:
        """Members × items: each member's part of each score."""
        worth, weights, strategy = self.relevance, self.context.weights, self.options.declared
        if 0 < np.count_nonzero(self.context.counts) < len(self.members):
            worth = worth * self._restraint()[:, None]
        if self.opinion is not None:
            if strategy.is_mean:
                plain = weights @ self._expected / sum(weights.tolist())
            else:  # its rating stands in for each member's own
                plain, worth = self._usual.mean(), worth / self._liking
            move = self._settings.verdict * (self.rating - plain) + self._objection
            worth = worth * np.exp(np.maximum(move / self.scale.span, -30))
        if not strategy.shares:
            shares: Floats = weights[:, None] * worth
        else:
            wishes = Wishes(worth, self._expected, weights, self.scale, self.options.n)
            shares = load(strategy.shares)(wishes)
        return shares

    def _restraint(self) -> Floats:
        """For each member, a factor up to 1 that keeps a newcomer from drowning the others."""
        known, settings = self.context.counts > 0, self._settings
        best = np.sort(self.relevance, axis=1)[:, -settings.newcomer_best :].sum(axis=1)
        doubt = settings.sure / self._votes[known].max(initial=1e-9)
        trusting = [basis == "trust" for basis in self._heard]
        times = np.where(trusting, min(max(doubt, 1), settings.newcomer_most), 1)
        return np.where(known, 1, np.minimum(ratio(times * best[known].max(), best, 1), 1))

    @cached_property
    def score(self) -> Floats:
        total: Floats = self.shares.sum(axis=0)
        return total

    def _ranked(self) -> Ints:
        """Items that nobody votes for go by their rating."""
        return settled(by_size(self.score), self.score == 0, self.rating)

    @cached_property
    def _heard(self) -> list[Basis]:
        """Whether any candidate of each member has a weight, or else any contact."""
        weight, runs = self.context.once(weigh).vote, 2 * len(self.members)
        heard = np.bincount(self.context.neighborhood.run, weight, runs).reshape(-1, 2).tolist()
        return ["ratings" if own else "trust" if trust else "popularity" for own, trust in heard]

    @cached_property
    def bases(self) -> list[Basis]:
        """Trust is no basis where popularity all but drowns its votes."""
        if "trust" not in self._heard:
            return self._heard
        strongest = (self._votes - self._popularity).max(axis=1, initial=0)
        faint = strongest < self._settings.faint * self._popularity.max(axis=1, initial=0)
        return [
            "popularity" if weak and basis == "trust" else basis
            for basis, weak in zip(self._heard, faint, strict=True)
        ]

    def _resting_on(self, basis: Basis) -> str:
        return super()._resting_on(basis) + ", and on what is popular" * (basis == "trust")

    def terms(self, column: int) -> list[Term]:
        """Each member's part of the score, split among their voters in proportion to the votes."""
        context, near = self.context, self.context.neighborhood
        cast = votes.hear(context, self.alone(column), 1, context.once(says), True).votes[:, 0]
        worth = ratio(self.shares[:, column], self._votes[:, column], 0)
        own, ratings = self.ratings_by(near.members, column), self.ratings_by(near.others, column)
        terms = [
            Term(
                "trust" if near.contact[link] else "neighbor",
                near.others.id(link),
                self.members[near.owner[link]],
                float(cast[link] * worth[near.owner[link]]),
                None if self.scale.likes_only else float(ratings[link]),
                float(context.once(weigh).vote[link]),
            )
            for link in ((cast > 0) & np.isnan(own)[near.owner]).nonzero()[0]
        ]
        for at, member in enumerate(self.members):
            if (rating := defined(own[at])) is None:
                popular = float(self._popularity[at, column] * worth[at])
                terms.append(Term("popularity", None, member, popular))
            else:
                terms.append(
                    Term("own-rating", member, member, float(self.shares[at, column]), rating)
                )
        return terms

    def reason(self, column: int) -> str:
        kinds = reasons.sources(*self._fans[column])
        return f"It was liked by {' and by '.join(kinds)}." if kinds else super().reason(column)

    def standing(self, person: People, column: int | None) -> Standing:
        return standing.standing(self.context, self.correlation, person.id(0))

    def why_not(self, person: People, found: Standing, column: int | None) -> str:
        return standing.why_not(found, self._settings)
