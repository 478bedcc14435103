"""The vote: who speaks for each member, how loudly, and for which items."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import Flags, Floats, Ints
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import Graph, Items
from grouprec_graph.methods import counting, voices
from grouprec_graph.methods.agreement import Agreement
from grouprec_graph.methods.fitting import fit
from grouprec_graph.methods.trust_worth import trust_worth
from grouprec_graph.results import Basis

NEIGHBORS = 250  # candidates for each member
ESTABLISHED = 10  # from this many ratings on, a member needs no votes from trust
VOICE_COUNT, VOICE_LOUDNESS, FAME = -0.8, -0.5, -0.15  # exponents


class Ballots(NamedTuple):
    """Member u has `votes` for the items `key`, from `ends[u]` up to `ends[u + 1]`."""

    ends: Ints
    key: Ints
    votes: Floats
    length: Floats  # of each member's vector of votes


class Poll:
    """The members' neighborhood, with a weight for each link."""

    def __init__(self, graph: Graph, members: Sequence[str], neighbors: int) -> None:
        self.graph, self.members, self.neighbors = graph, members, neighbors
        self.neighborhood = neighborhood = graph.neighborhood(members, neighbors)
        self.summary = summary = graph.summary
        self.own_mean, self.mean = neighborhood.own_mean, neighborhood.mean
        self.norms = summary.scale.midpoint, summary.mean  # for `counting.bars`
        self.counts = neighborhood.members.counts
        self.owner, self.contact = _sides(neighborhood.bounds)  # for each link

    @cached_property
    def own_owner(self) -> Ints:
        """The member of each of the members' ratings."""
        return np.arange(len(self.members)).repeat(self.counts)

    @cached_property
    def trust(self) -> Floats | None:
        """For each link that votes by trust: the trust given or got, times what trust is worth."""
        if not self.summary.trust:
            return None
        neighborhood, others = self.neighborhood, self.neighborhood.others
        links = self.owner, neighborhood.trusts, neighborhood.trusted, others.start, others.stop
        strength, needed = voices.needed_trust(self.counts, *links, ESTABLISHED)
        worth = trust_worth(self.graph) if needed else 0
        return worth * strength if worth else None

    @cached_property
    def agreement(self) -> Agreement:
        return Agreement(self.neighborhood, self.summary)

    @cached_property
    def weight(self) -> Floats:
        """For each link: the weight of that person's votes."""
        neighborhood = self.neighborhood
        own = *neighborhood.members.arrays, self.own_mean, neighborhood.item_count
        weight = fit(
            *own, neighborhood.bounds, *neighborhood.others.arrays, self.mean, self.summary.keys
        )
        weight *= self.agreement.factor
        if self.trust is not None:
            links = self.owner, self.trust, neighborhood.ties
            voices.add_friends(weight, self.counts, *links, self.summary.users)
        return weight

    @cached_property
    def ballots(self) -> Ballots:
        own, keys = self.neighborhood.members, self.summary.keys
        members = own.start, own.stop, own.item, self.neighborhood.bounds
        others = *self.neighborhood.others.arrays, self.mean, self.weight
        arguments = *members, *others, *self.norms, keys
        return Ballots(*counting.tally(*arguments))

    @cached_property
    def voice(self) -> Floats:
        return voices.voice(self.counts, self.ballots.length, VOICE_COUNT, VOICE_LOUDNESS)

    def favorites(self, allowed: Flags, weights: Floats, size: int) -> Ints:
        """The keys of the group's `size` best allowed items, and of each member's own best."""
        ends, key, votes, _ = self.ballots
        voice, each = weights * self.voice, max(size // 3, 1)
        return counting.favorites(ends, key, votes, voice, allowed, size, each)

    def gather(
        self, slot: Ints, columns: int, say: Floats, by_link: bool = False
    ) -> tuple[Floats, Ints]:
        """`counting.gather` for each member, or for each link on its own."""
        links, others = len(self.owner), self.neighborhood.others
        owner, owners = (np.arange(links), links) if by_link else (self.owner, len(self.members))
        return counting.gather(
            owner,
            owners,
            others.key,
            len(others.names),
            *others.arrays,
            self.mean,
            self.weight,
            *self.norms,
            self.contact,
            self.neighborhood.trusts,
            self.agreement.pearson,
            say,
            self.agreement.center,
            slot,
            columns,
        )

    def own_votes(self, member: Ints, ratings: Floats) -> Floats:
        """What these members' own ratings count for, on the scale of their votes."""
        cast = [
            counting.vote(rating, *counting.bars(mean, *self.norms))
            for rating, mean in zip(ratings.tolist(), self.own_mean[member].tolist(), strict=True)
        ]
        return np.multiply(self.ballots.length[member] + voices.QUIET, cast)

    def popularity(self, items: Items) -> Floats:
        return voices.popularity(self.counts, items.approval, self.summary.users)

    def relevance(self, votes: Floats, items: Items) -> Floats:
        return voices.relevance(self.counts, self.voice, votes, items.raters, FAME)

    @cached_property
    def bases(self) -> list[Basis]:
        """What each member's votes rest on."""
        heard = _heard(self.neighborhood.bounds, self.weight).tolist()
        return ["ratings" if own else "trust" if trust else "popularity" for own, trust in heard]


@compiled
def _sides(bounds: Ints) -> tuple[Ints, Flags]:
    """Each link's member, and whether it leads to a trust contact."""
    owner, contact = np.empty(bounds[-1], np.int64), np.empty(bounds[-1], np.bool_)
    for run in range(len(bounds) - 1):
        for link in range(np.uint64(bounds[run]), np.uint64(bounds[run + 1])):
            owner[link], contact[link] = run // 2, run % 2
    return owner, contact


@compiled
def _heard(bounds: Ints, weight: Floats) -> Flags:
    """For each member: whether any candidate has a weight, and whether any contact has."""
    heard = np.zeros((len(bounds) // 2, 2), np.bool_)
    for run in range(len(bounds) - 1):
        for link in range(bounds[run], bounds[run + 1]):
            if weight[link] > 0:
                heard[run // 2, run % 2] = True
                break
    return heard
