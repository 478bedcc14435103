"""What every method provides."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import Flags, Floats, Ints, ranked
from grouprec_graph.core.graph import Items, People
from grouprec_graph.core.options import Options
from grouprec_graph.methods.loops import table
from grouprec_graph.methods.opinion import Opinion
from grouprec_graph.methods.poll import NEIGHBORS, Poll
from grouprec_graph.results import Basis, Link, Term

FADED = 0.05  # of the best item's squared votes


class Standing(NamedTuple):
    """Where one person stands as a neighbor. `links` has one entry for each member."""

    links: list[Link]
    cutoff: int
    similarity: float | None = None  # to the virtual user
    rank: int | None = None  # likewise


class Method(ABC):
    """A method's view of some items, for one group. Each array has a column for each item."""

    rating: Floats  # the group's; NaN where there is none
    opinion: Opinion | None = None  # the members' predictions, disagreement and λ
    correlation: Floats | None = None  # for each member
    relevance: Floats | None = None  # members × items: what each item is worth to each member

    def __init__(self, poll: Poll, items: Items, options: Options) -> None:
        self.poll, self.items, self.options = poll, items, options
        self.graph, self.scale, self.members = poll.graph, poll.summary.scale, poll.members
        self.slot = items.slots(poll.summary.keys)
        self.weights = member_weights(poll, options)

    @classmethod
    def candidates(cls, options: Options, listing: bool) -> int:
        """How many candidate neighbors each member needs, for a list or for predictions."""
        return NEIGHBORS if listing else 0

    @classmethod
    def narrow(cls, poll: Poll, items: Items, least: int, size: int) -> Items:
        """The best `size` by votes, of the items that the vote put forward.

        Past the first `least`, it stops where the votes fade away: an item that two people rated
        would win on its predicted rating.
        """
        nothing = np.zeros(len(poll.owner))
        sums, _ = poll.gather(items.slots(poll.summary.keys), len(items.key), nothing)
        votes = poll.relevance(sums[0] + poll.popularity(items), items).sum(axis=0)
        size = min(size, max(int((votes >= FADED * votes.max(initial=0)).sum()), least))
        return items.columns(np.sort(by_size(votes)[:size]))

    @property
    def shares(self) -> Floats | None:
        """Members × items: each member's part of each score, where scores have such parts."""
        return None

    @property
    def score(self) -> Floats:
        return self.rating

    def order(self) -> Ints:
        """The columns from best to worst, without those that a member vetoes."""
        order = self._ranked()
        return order[~self.vetoed[order]] if self.options.vetoes else order

    def _ranked(self) -> Ints:
        """Items with no score come last, the best liked first."""
        return settled(ranked(self.score), np.isnan(self.score), self.items.approval)

    @property
    def vetoed(self) -> Flags:
        if self.opinion is None:
            return np.zeros(len(self.items.key), np.bool_)
        return self.opinion.vetoed

    @property
    def bases(self) -> list[Basis]:
        heard = self.poll.counts if self.correlation is None else self.correlation
        return ["ratings" if one else "nothing" for one in (heard * self.poll.counts).tolist()]

    @abstractmethod
    def terms(self, column: int) -> list[Term]:
        """The named parts of one item's score."""

    @abstractmethod
    def reason(self, column: int) -> str:
        """One sentence for the members. It counts outsiders and names none."""

    @abstractmethod
    def standing(self, person: People, column: int | None) -> Standing:
        """How one person ranks as a neighbor: for one item, or in general."""

    def own_ratings(self) -> Floats:
        """Members × items, with NaN where the member has not rated the item."""
        return table(*self.poll.neighborhood.members.arrays, self.slot, len(self.items.key))

    def ratings_by(self, people: People, column: int) -> Floats:
        """Each of these people's rating of one item, or NaN."""
        return table(*people.arrays, self.alone(column), 1)[:, 0]

    def alone(self, column: int) -> Ints:
        """Slots for one item only."""
        return np.where(self.slot == column, np.int32(0), np.int32(-1))

    def at_large(self, column: int) -> str:
        """A reason that rests on everyone's ratings."""
        raters = int(self.items.raters[column])
        if not raters:
            return "Nobody has rated it yet."
        if self.scale.likes_only:
            return f"{people(raters)} liked it."
        mean = self.items.total[column] / raters
        return f"{people(raters)} rated it, {mean:.1f} out of {self.scale.high:g} on average."


def member_weights(poll: Poll, options: Options) -> Floats:
    return np.array([options.weights.get(member, 1.0) for member in poll.members])


def by_size(values: Floats) -> Ints:
    """`ranked`, for values from 0 up that may all be tiny: ties are judged by their ratio."""
    return ranked(np.log(values + 1e-300))


def settled(order: Ints, blank: Flags, fallback: Floats | Ints) -> Ints:
    """The order, with the `blank` columns at its end ranked by another figure."""
    if len(order) and blank[order[-1]]:
        last = blank.nonzero()[0]
        order[-len(last) :] = last[ranked(fallback[last].astype(np.float64))]
    return order


def people(count: int) -> str:
    return "1 person" if count == 1 else f"{count:,} people"
