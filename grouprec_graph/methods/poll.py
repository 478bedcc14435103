"""The vote: who speaks for each member, how loudly, and for which items."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from grouprec_graph.arrays import Flags, Floats, Ints, totals
from grouprec_graph.graph import APPROVAL, Graph, Items
from grouprec_graph.methods import counting
from grouprec_graph.methods.agreement import Agreement
from grouprec_graph.methods.fitting import fit
from grouprec_graph.methods.loops import means
from grouprec_graph.methods.trust_worth import trust_worth
from grouprec_graph.results import Basis

NEIGHBORS = 250  # candidates for each member
ESTABLISHED = 10  # from this many ratings on, a member needs no votes from trust
FRIEND = 0.13  # the weight of a lone trust edge's votes, before what trust is worth
FRIEND_IN_STRANGERS = 5.0  # in a small dataset, a friend must still outweigh a few strangers
QUIET = 0.05  # the loudness of a member with no votes
VOICE_COUNT, VOICE_LOUDNESS, FAME = -0.8, -0.5, -0.15  # exponents


class Ballots(NamedTuple):
    """Member u has `votes` for the items `key`, from `ends[u]` up to `ends[u + 1]`."""

    ends: Ints
    key: Ints
    votes: Floats
    length: Floats  # of each member's vector of votes


class Poll:
    """The members' circle, with a weight for each link."""

    def __init__(self, graph: Graph, members: Sequence[str], neighbors: int) -> None:
        self.graph, self.members, self.neighbors = graph, members, neighbors
        self.circle = circle = graph.circle(members, neighbors)
        self.summary = summary = graph.summary
        self.counts, self.owner = circle.members.counts, circle.owner
        self.own_mean, self.mean = means(*circle.members.arrays), means(*circle.others.arrays)
        self.norms = summary.scale.midpoint, summary.mean  # for `counting.bars`
        self.fade = (1.0 + self.counts) ** -2.0  # the need for more than one's own ratings
        self._strength = np.maximum(circle.trusts, circle.trusted)
        self.contact: Flags = self._strength > 0

    @cached_property
    def own_owner(self) -> Ints:
        """The member of each of the members' ratings."""
        return np.arange(len(self.members)).repeat(self.counts)

    @cached_property
    def trust(self) -> Floats | None:
        """For each link that votes by trust: the trust given or got, times what trust is worth."""
        if not self.summary.trust or self.counts.min() >= ESTABLISHED:
            return None
        needed = self.contact & (self.counts < ESTABLISHED)[self.owner]
        needed &= self.circle.others.counts > 0
        worth = trust_worth(self.graph) if needed.any() else 0
        return worth * needed * self._strength if worth else None

    @cached_property
    def agreement(self) -> Agreement:
        return Agreement(self.circle, self.own_mean, self.mean, self.summary)

    @cached_property
    def weight(self) -> Floats:
        """For each link: the weight of that person's votes."""
        circle = self.circle
        own = *circle.members.arrays, self.own_mean, circle.item_count
        weight = fit(*own, circle.bounds, *circle.others.arrays, self.mean, self.summary.keys)
        weight *= self.agreement.factor
        if self.trust is not None:
            friends = totals(self.owner, self.trust, len(self.members))[self.owner]
            friend = FRIEND * ((1 + friends) * (1 + circle.ties)) ** -0.25
            friend += FRIEND_IN_STRANGERS / self.summary.users
            weight += self.fade[self.owner] * self.trust * friend
        return weight

    @cached_property
    def ballots(self) -> Ballots:
        own, keys = self.circle.members, self.summary.keys
        members = own.start, own.stop, own.item, self.circle.bounds
        others = *self.circle.others.arrays, self.mean, self.weight
        arguments = *members, *others, *self.norms, keys
        return Ballots(*counting.tally(*arguments))

    @cached_property
    def voice(self) -> Floats:
        """Evens the members out: a long history draws many votes, yet is one person's evening."""
        history, loudness = np.minimum(self.counts, 100) + 1.0, self.ballots.length + QUIET
        return 100 * history**VOICE_COUNT * loudness**VOICE_LOUDNESS

    def favorites(self, allowed: Flags, weights: Floats, size: int) -> Ints:
        """The keys of the group's `size` best allowed items, and of each member's own best."""
        ends, key, votes, _ = self.ballots
        voice, each = weights * self.voice, max(size // 3, 1)
        return counting.favorites(ends, key, votes, voice, allowed, size, each)

    def gather(
        self, slot: Ints, columns: int, say: Floats, by_link: bool = False
    ) -> tuple[Floats, Ints]:
        """`counting.gather` for each member, or for each link on its own."""
        links, others = len(self.owner), self.circle.others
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
            self.circle.trusts,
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
        return np.multiply(self.ballots.length[member] + QUIET, cast)

    def popularity(self, items: Items) -> Floats:
        """Members × items: the votes from everyone at large."""
        return self.fade[:, None] * (items.approval / (APPROVAL * self.summary.users))

    def relevance(self, votes: Floats, items: Items) -> Floats:
        """votes², so that a strong match beats many weak ones, less for fame as histories grow."""
        fame: Floats = (1.0 + items.raters) ** (FAME * (1 - self.fade[:, None]))
        return self.voice[:, None] * votes * votes * fame

    @cached_property
    def bases(self) -> list[Basis]:
        """What each member's votes rest on."""
        kinds = 2 * self.owner + self.contact
        heard = totals(kinds, self.weight, 2 * len(self.members)).reshape(-1, 2).tolist()
        return ["ratings" if own else "trust" if trust else "popularity" for own, trust in heard]
