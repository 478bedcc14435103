"""`blend`, the default: neighbors vote, and both papers' rating scales the votes."""

from functools import cached_property, lru_cache

import numpy as np

from grouprec_graph.core import limits
from grouprec_graph.core.arrays import Floats, Ints, defined, ratio
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import Items, People
from grouprec_graph.core.options import Options
from grouprec_graph.methods.base import Method, Standing, by_size, people, settled
from grouprec_graph.methods.member_ratings import MemberRatings
from grouprec_graph.methods.opinion import Opinion
from grouprec_graph.methods.poll import NEIGHBORS, Poll
from grouprec_graph.methods.virtual_user import virtual_user
from grouprec_graph.results import Basis, Link, Term
from grouprec_graph.strategies.fair import fair_shares
from grouprec_graph.strategies.ratings import average

LIKING = 3.0  # a prediction one whole scale above a member's usual multiplies their part by e³
VERDICT = 6.0  # likewise for how far the strategy and trusted outsiders move the group's rating
CAUTION = 0.5  # a lone, fully trusted outsider counts for two thirds
# A newcomer's best items count at most as much as another member's. Through trust they may count
# up to NEWCOMER times as much, as far as the other members' strongest vote falls short of SURE.
NEWCOMER, SURE, BEST = 2.5, 0.4, 10
FAINT = 0.1  # of the strongest vote from popularity
SEEN = 0.2  # a member's vote for an item that they rated, as a share of all their votes' length


class Blend(Method):
    """score(i) = Σ_u weight(u) · relevance(u,i) · exp(VERDICT · (rating − mean prediction) / span)

    relevance(u,i) = voice(u) · votes(u,i)² · fame(i) · exp(LIKING · (p(u,i) − usual(u)) / span)
    """

    relevance: Floats
    correlation: Floats

    def __init__(self, poll: Poll, items: Items, options: Options) -> None:
        super().__init__(poll, items, options)
        self._model = model = MemberRatings(poll)
        sums, fans = poll.gather(self.slot, len(items.key), model.say)
        self._fans, self._popularity = fans[1:].T.tolist(), poll.popularity(items)
        self._votes = sums[0] + self._popularity
        expected, lift = model.expect(sums, items)
        self._objection = np.zeros(len(items.key))  # of those who have seen it and think it poor
        if self.slot.take(poll.neighborhood.members.item).max(initial=-1) >= 0:
            own = self.own_ratings()
            member = (seen := own == own).nonzero()[0]
            expected[seen] = ratings = own[seen]
            self._votes[seen] = SEEN * poll.own_votes(member, ratings)
            lift[seen] = ratings - model.usual[member]
            self._objection = LIKING * np.minimum(lift * seen, 0).sum(axis=0)
        self._liking = np.exp(LIKING / self.scale.span * lift)
        self.relevance = poll.relevance(self._votes, items) * self._liking

        neighborhood = poll.neighborhood
        self.correlation = virtual_user(
            neighborhood.members, self.scale, options.threshold
        ).correlation
        if self.scale.likes_only:
            self.rating = np.full(len(items.key), np.nan)
        else:
            say = self.weights * (self.correlation + 1) / (poll.counts + 2)
            rule = options.balance or "lvtp-mean"
            self.opinion = Opinion(
                poll, items, self.slot, options, expected, say, rule, caution=CAUTION
            )
            self.rating = self.opinion.rating

    @classmethod
    def candidates(cls, options: Options, listing: bool) -> int:
        return options.neighbors or NEIGHBORS

    @classmethod
    def narrow(cls, poll: Poll, items: Items, least: int, size: int) -> Items:
        return items

    @cached_property
    def shares(self) -> Floats:
        """Members × items: each member's part of each score."""
        relevance = self.relevance
        if 0 < np.count_nonzero(self.poll.counts) < len(self.members):
            relevance = relevance * self._restraint()[:, None]
        if self.opinion is not None:
            plain = self.opinion.predictions
            if self.opinion.strategy is not average:  # its rating stands in for each member's own
                plain = np.full(plain.shape, self._model.usual.mean())
                relevance = relevance / self._liking
            verdict = self.rating, plain, self.weights, self._objection, self.scale.span
            relevance = _moved(relevance, *verdict)
        if self.options.strategy == "fair":
            return fair_shares(relevance, self.weights, self.options.n)
        return self.weights[:, None] * relevance

    def _restraint(self) -> Floats:
        """For each member, a factor up to 1 that keeps a newcomer from drowning the others."""
        known = self.poll.counts > 0
        best = np.sort(self.relevance, axis=1)[:, -BEST:].sum(axis=1)
        doubt = min(max(SURE / self._votes[known].max(initial=1e-9), 1), NEWCOMER)
        times = np.where([basis == "trust" for basis in self.poll.bases], doubt, 1)
        return np.where(known, 1, np.minimum(ratio(times * best[known].max(), best, 1), 1))

    @cached_property
    def score(self) -> Floats:
        total: Floats = self.shares.sum(axis=0)
        return total

    def _ranked(self) -> Ints:
        """Items that nobody votes for go by their rating."""
        return settled(by_size(self.score), self.score == 0, self.rating)

    @cached_property
    def bases(self) -> list[Basis]:
        """Trust is no basis where popularity all but drowns its votes."""
        if "trust" not in (bases := self.poll.bases):
            return bases
        strongest = (self._votes - self._popularity).max(axis=1, initial=0)
        faint = strongest < FAINT * self._popularity.max(axis=1, initial=0)
        return [
            "popularity" if weak and basis == "trust" else basis
            for basis, weak in zip(bases, faint, strict=True)
        ]

    def terms(self, column: int) -> list[Term]:
        """Each member's part of the score, split among their voters in proportion to the votes."""
        poll, model, others = self.poll, self._model, self.poll.neighborhood.others
        sums, _ = poll.gather(self.alone(column), 1, model.say, by_link=True)
        votes = sums[0, :, 0]
        worth = ratio(self.shares[:, column], self._votes[:, column], 0)
        own, ratings = (
            self.ratings_by(poll.neighborhood.members, column),
            self.ratings_by(others, column),
        )
        terms = [
            Term(
                "trust" if poll.contact[link] else "neighbor",
                others.id(link),
                self.members[poll.owner[link]],
                float(votes[link] * worth[poll.owner[link]]),
                None if self.scale.likes_only else float(ratings[link]),
                float(poll.weight[link]),
            )
            for link in ((votes > 0) & np.isnan(own)[poll.owner]).nonzero()[0]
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
        return _liked_by(*self._fans[column]) or self.at_large(column)

    def standing(self, person: People, column: int | None) -> Standing:
        poll, name = self.poll, person.id(0)
        depth = max(poll.neighbors, min(limits.NEIGHBORS, 50_000 // len(self.members)))
        wide = Poll(self.graph, self.members, depth)
        links = [
            Link(member, correlation=int(count))
            for member, count in zip(self.members, self.correlation, strict=True)
        ]
        for row in wide.neighborhood.others.find(name):
            if not wide.contact[row]:
                links[wide.owner[row]].rank = (
                    int(row - wide.neighborhood.bounds[2 * wide.owner[row]]) + 1
                )
        for row in poll.neighborhood.others.find(name):
            link, weight = links[poll.owner[row]], float(poll.weight[row])
            link.parts["weight from trust" if poll.contact[row] else "weight from taste"] = weight
            link.parts["agreement on ratings"] = float(poll.agreement.pearson[row])
            link.similarity = (link.similarity or 0.0) + weight
            link.chosen |= weight > 0
        return Standing(links, poll.neighbors)


@compiled
def _moved(
    relevance: Floats,
    rating: Floats,
    plain: Floats,
    weights: Floats,
    objection: Floats,
    span: float,
) -> Floats:
    """The relevance, scaled by how far the group's rating is from the mean of the `plain` ones."""
    moved = np.empty(relevance.shape)
    for column in range(len(rating)):
        total = weighted = 0.0
        for row in range(len(weights)):
            total, weighted = total + weights[row], weighted + weights[row] * plain[row, column]
        move = VERDICT * (rating[column] - weighted / total) + objection[column]
        factor = np.exp(max(move / span, -30))
        for row in range(len(weights)):
            moved[row, column] = relevance[row, column] * factor
    return moved


@lru_cache(4096)
def _liked_by(neighbors: int, trusted: int) -> str | None:
    if neighbors and trusted:
        return (
            f"It was liked by {people(neighbors)} with tastes like yours "
            f"and by {people(trusted)} you trust."
        )
    if neighbors:
        return f"{people(neighbors)} with tastes like yours liked it."
    return f"{people(trusted)} you trust liked it." if trusted else None
