"""The vote: who speaks for each member, how loudly, and for which items."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from grouprec_graph.arrays import TOLERANCE, Flags, Floats, Ints, highest
from grouprec_graph.graph import APPROVAL, Graph, Items
from grouprec_graph.methods.loops import means
from grouprec_graph.methods.trust_worth import trust_worth
from grouprec_graph.methods.vote_loops import fit, gather, tally
from grouprec_graph.results import Basis

NEIGHBORS = 250  # candidates for each member
TYPICAL = 30  # a typical number of ratings, of a person or of an item
PENALTY = 80.0
ESTABLISHED = 10  # from this many ratings on, a member needs no votes from trust
FRIEND, FRIEND_IN_STRANGERS = 0.2, 10.0
POPULARITY = 1.0
QUIET = 0.05
VOICE_COUNT, VOICE_SIZE, FAME = -0.8, -0.5, -0.15
OWN_LUKEWARM, RARITY, PENALTY_GROWTH = 0.5, -0.1, 0.4


class Poll:
    """The members' circle, with a weight for each link."""

    def __init__(self, graph: Graph, members: Sequence[str], neighbors: int) -> None:
        self.graph, self.members, self.neighbors = graph, members, neighbors
        self.circle = circle = graph.circle(members, neighbors)
        self.summary = summary = graph.summary
        self.counts, self.owner = circle.members.counts, circle.owner
        self.own_owner = np.arange(len(members)).repeat(self.counts)  # of each member's rating
        self.own_mean, self.mean = means(*circle.members.arrays), means(*circle.others.arrays)
        self.floor, self.bar = self.bars(self.mean)
        self.fade = 1 / (1.0 + self.counts) ** 2  # the need for more than one's own ratings
        self.contact: Flags = circle.trusts + circle.trusted > 0

    def bars(self, mean: Floats) -> tuple[Floats, Floats]:
        """For people with these means: the lowest rating that votes, and the lowest that likes.

        A rating casts no vote if it is below the scale's midpoint, and also below the person's
        mean or the dataset's.
        """
        summary = self.summary
        floor = np.minimum(summary.scale.midpoint, np.maximum(mean, summary.mean))
        return floor - TOLERANCE, np.maximum(mean, floor) - TOLERANCE

    @cached_property
    def trust(self) -> Floats:
        """For each link: trust given plus half of trust got, times what trust is worth here."""
        circle = self.circle
        needed = self.contact & (self.counts < ESTABLISHED)[self.owner] & (circle.others.counts > 0)
        worth = trust_worth(self.graph) if needed.any() else 0.0
        return worth * needed * (circle.trusts + circle.trusted / 2)

    @cached_property
    def weight(self) -> Floats:
        """For each link: the weight of that person's votes."""
        circle, own, sizes = self.circle, self.circle.members, self.circle.others.counts
        liked = own.value >= self.own_mean[self.own_owner] - TOLERANCE
        target = np.where(liked, 1, OWN_LUKEWARM) * (circle.item_count / TYPICAL) ** RARITY
        penalty = PENALTY * (sizes / TYPICAL) ** PENALTY_GROWTH
        others = *circle.others.arrays, self.mean, penalty
        weight = fit(*own.arrays[:3], target, circle.bounds, *others, self.summary.keys)
        if self.trust.any():
            friend = (
                FRIEND / np.sqrt(np.maximum(sizes, 1)) + FRIEND_IN_STRANGERS / self.summary.users
            )
            weight += self.fade[self.owner] * self.trust * friend
        return weight

    @cached_property
    def ballots(self) -> tuple[Ints, Ints, Floats]:
        """For each item that someone votes for, on behalf of a member: member, item key, votes."""
        circle = self.circle
        others = *circle.others.arrays, self.weight, self.floor, self.bar
        ends, keys, votes = tally(
            *circle.members.arrays[:3], circle.bounds, *others, self.summary.keys
        )
        return np.arange(len(self.members)).repeat(ends[1:] - ends[:-1]), keys, votes

    @cached_property
    def loudness(self) -> Floats:
        """The length of each member's vector of votes."""
        member, _, votes = self.ballots
        return QUIET + np.sqrt(np.bincount(member, votes * votes, len(self.members)))

    @cached_property
    def voice(self) -> Floats:
        """Evens the members out: a long history draws many votes, yet is one person's evening."""
        return 100 * (1.0 + np.minimum(self.counts, 100)) ** VOICE_COUNT * self.loudness**VOICE_SIZE

    def favorites(self, allowed: Flags, weights: Floats, size: int) -> Ints:
        """The keys of the group's `size` best allowed items, and of each member's own best."""
        member, keys, votes = self.ballots
        kept = allowed[keys].nonzero()[0]
        member, keys, votes = member[kept], keys[kept], votes[kept]
        total = np.bincount(keys, (weights * self.voice)[member] * votes * votes)
        voted = (total > 0).nonzero()[0]
        found = [voted[highest(total[voted], size)]]
        ends = member.searchsorted(np.arange(len(self.members) + 1)).tolist()
        for first, last in zip(ends, ends[1:], strict=False):
            found.append(keys[first:last][highest(votes[first:last], max(size // 3, 1))])
        return np.concatenate(found)

    def gather(
        self, slot: Ints, columns: int, agreement: Floats, center: Floats, by_link: bool = False
    ) -> tuple[Floats, Ints]:
        """`vote_loops.gather` for each member, or for each link on its own."""
        links = len(self.owner)
        owners = (np.arange(links), links) if by_link else (self.owner, len(self.members))
        bars = self.weight, self.floor, self.bar
        others = self.circle.others.arrays
        return gather(*owners, *others, *bars, agreement, center, self._fans, slot, columns)

    @cached_property
    def _fans(self) -> Ints:
        """Marks one link of each neighbor with a weight (bit 0) and each trusted person (bit 1)."""
        key, marks = self.circle.others.key, np.zeros(len(self.owner), np.int64)
        last = np.empty(len(self.circle.others.names), np.int64)
        for bit, links in ((1, (self.weight > 0) & ~self.contact), (2, self.circle.trusts > 0)):
            rows = links.nonzero()[0]
            last[key[rows]] = rows
            marks[last[key[rows]]] += bit
        return marks

    def popularity(self, items: Items) -> Floats:
        """The votes that each member gets from everyone at large."""
        share = items.approval * (POPULARITY / APPROVAL / self.summary.users)
        return self.fade[:, None] * share

    def relevance(self, votes: Floats, items: Items) -> Floats:
        """votes², so that a strong match beats many weak ones, less a little for fame."""
        return self.voice[:, None] * votes * votes * (1.0 + items.raters) ** FAME

    @cached_property
    def bases(self) -> list[Basis]:
        """What each member's votes rest on."""
        kinds = 2 * self.owner + self.contact
        heard = np.bincount(kinds, self.weight, 2 * len(self.members)).reshape(-1, 2).tolist()
        return ["ratings" if own else "trust" if trust else "popularity" for own, trust in heard]
