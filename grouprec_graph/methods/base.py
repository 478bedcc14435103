"""What a method provides. Only `rating` is required; docs/first-change.md shows a whole one."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import Flags, Floats, Ints, ranked
from grouprec_graph.core.errors import InputError
from grouprec_graph.core.graph import NO_KEYS, Items, People
from grouprec_graph.core.options import Options
from grouprec_graph.methods.context import Context
from grouprec_graph.methods.shared import reasons
from grouprec_graph.methods.shared.loops import slots, table
from grouprec_graph.methods.shared.opinion import Opinion, Trusted
from grouprec_graph.results import Basis, Because, Link, Term


class Standing(NamedTuple):
    """Where one person stands as a neighbor. `links` has one entry for each member."""

    links: list[Link]
    cutoff: int
    similarity: float | None = None  # to the virtual user
    rank: int | None = None  # likewise

    @property
    def best_rank(self) -> int | None:
        return self.rank or min((link.rank for link in self.links if link.rank), default=None)


class Method:
    """A method's view of some items, for one group. Each array has a column for each item."""

    rating: Floats  # the group's; NaN where there is none
    opinion: Opinion | None = None  # the members' predictions, disagreement and λ
    correlation: Floats | None = None  # for each member
    relevance: Floats | None = None  # members × items: what each item is worth to each member
    neighbors_of = "each item's"  # whose neighbors the cut-off counts
    members_as_neighbors = False
    placed: Ints = NO_KEYS  # the columns that are on the list already
    places = 10  # on the list so far, once these items have had their turn

    def __init__(self, context: Context, items: Items) -> None:
        self.context, self.items, self.options = context, items, context.options
        self.members, self.scale = context.members, context.summary.scale
        self.slot = slots(items.key, context.summary.keys)

    @property
    def shares(self) -> Floats | None:
        """Members × items: each member's part of each score, where scores have such parts."""
        return None

    @property
    def score(self) -> Floats:
        return self.rating

    def order(self) -> Ints:
        """The columns from best to worst, without those that are placed or that a member vetoes."""
        order = self._ranked()
        if len(self.placed):
            order = order[~np.isin(order, self.placed)]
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
        """What each member's part rests on."""
        counts = self.context.counts
        heard = counts if self.correlation is None else self.correlation * counts
        return ["ratings" if one else "nothing" for one in heard.tolist()]

    def terms(self, column: int) -> list[Term]:
        """The named parts of one item's score."""
        return [Term("baseline", None, None, float(self.score[column]))]

    def because(self, column: int) -> dict[str, Because]:
        """By member: how their own ratings lead to their prediction, where a method can tell."""
        return {}

    @property
    def enjoyed(self) -> Floats:
        """The relevance, but none where the member would dislike the item."""
        assert self.relevance is not None
        return self.relevance

    def lines(self, columns: Ints) -> reasons.Lines:
        return reasons.Lines(list(map(self.reason, columns.tolist())), [{} for _ in columns])

    def reason(self, column: int) -> str:
        """One sentence for the members. This one rests on everyone's ratings."""
        facts = int(self.items.raters[column]), self._strangers[column], self.items.total[column]
        return reasons.at_large(*facts, self.scale)

    @cached_property
    def trusted(self) -> Trusted:
        return Trusted(self.context, self.slot, len(self.items.key))

    @cached_property
    def _strangers(self) -> list[int]:
        """For each item, its raters who are neither members nor trusted by one."""
        known = np.isfinite(self.own_ratings()).sum(axis=0) + self.trusted.people
        counts: list[int] = (self.items.raters - known).tolist()
        return counts

    def notes(self) -> list[str]:
        """What the members should know about how they were heard."""
        counts, notes = self.context.counts.tolist(), []
        for member, basis, count in zip(self.members, self.bases, counts, strict=True):
            if basis != "ratings":
                lack = "ratings that help here" if count else "ratings yet"
                notes.append(f"{member} has no {lack}, so {self._resting_on(basis)}.")
        return notes

    def _resting_on(self, basis: Basis) -> str:
        return {
            "trust": "their part rests on people linked to them by trust",
            "popularity": "their part rests on what is popular and well liked",
            "nothing": f'"{self.options.method}" cannot hear them; "{Options.method}" can',
        }[basis]

    def standing(self, person: People, column: int | None) -> Standing:
        """How one person ranks as a neighbor: for one item, or in general."""
        raise InputError(f'"{self.options.method}" has no neighbors. It counts everyone alike.')

    def why_not(self, person: People, standing: Standing, column: int | None) -> str:
        """Why an outsider who has ratings is not a neighbor."""
        return f"they are not among the closest {standing.cutoff}"

    def own_ratings(self) -> Floats:
        """Members × items, with NaN where the member has not rated the item."""
        return table(self.context.neighborhood.members.rows, self.slot, len(self.items.key))

    def ratings_by(self, people: People, column: int) -> Floats:
        """Each of these people's rating of one item, or NaN."""
        return table(people.rows, self.alone(column), 1)[:, 0]

    def alone(self, column: int) -> Ints:
        """Slots for one item only."""
        return np.where(self.slot == column, np.int32(0), np.int32(-1))


def settled(order: Ints, blank: Flags, fallback: Floats | Ints) -> Ints:
    """The order, with the `blank` columns at its end ranked by another figure."""
    if len(order) and blank[order[-1]]:
        last = blank.nonzero()[0]
        order[-len(last) :] = last[ranked(fallback[last].astype(np.float64))]
    return order
