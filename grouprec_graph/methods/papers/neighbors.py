"""A rating from the most similar raters of each item: the step that both papers share."""

import bisect
from functools import cached_property

import numpy as np

from grouprec_graph.core.arrays import PLACES, Flags, Floats, Ints, distinct, ranked, ratio, totals
from grouprec_graph.core.graph import Items, People, Summary
from grouprec_graph.methods.context import Context
from grouprec_graph.methods.papers.similarity import FINE, Panel
from grouprec_graph.methods.shared.loops import entries
from grouprec_graph.methods.shared.opinion import Trusted
from grouprec_graph.results import Term

K = 50
HUB, LARGE, HUB_IF_LARGE = 1_500, 1_500_000, 200  # raters, ratings and raters
CLOSE = 3_000  # how many count as close, shared out among the members


def hub_size(summary: Summary) -> int:
    """Of an item with more raters than this, only those close to a member are candidates."""
    return HUB if summary.ratings <= LARGE else HUB_IF_LARGE


class Crowd(Panel):
    """The candidate neighbors for some items, sorted by id, and the members."""

    def __init__(
        self,
        context: Context,
        members: People,
        others: People,
        hub: Flags,
        close: Flags,
        steps: int,
    ) -> None:
        super().__init__(members, others, context.summary, steps)
        self.context, self.hub, self.close = context, hub, close

    @classmethod
    def of(cls, context: Context, items: Items) -> Crowd:
        hub, near = items.raters > hub_size(context.summary), set[str]()
        if hub.any():
            neighborhood = context.graph.neighborhood(
                context.members, max(CLOSE // len(context.members), 1)
            )
            near = {*neighborhood.others.ids(), *context.members}
        others = context.graph.raters(items.key[~hub], sorted(near))
        close = np.array([name in near for name in others.ids()] if near else [], np.bool_)
        return cls(context, context.neighborhood.members, others, hub, close, FINE)

    def with_values(self, members: People, others: People, steps: int) -> Crowd:
        """The same people with other values for their ratings."""
        return Crowd(self.context, members, others, self.hub, self.close, steps)

    def row(self, name: str) -> int | None:
        rows = range(len(self.mean))
        row = bisect.bisect_left(rows, name, key=self.others.id)
        return row if row in rows and self.others.id(row) == name else None

    @cached_property
    def member_rows(self) -> list[int | None]:
        return [self.row(member) for member in self.context.members]


class Estimate:
    """baseline + Σ s·(r(v,i) − μ(v)) / Σ s, over each item's k raters of highest positive s.

    The result is clipped to the scale, and is NaN where an item has no neighbor.
    """

    def __init__(
        self,
        crowd: Crowd,
        similarity: Floats,
        barred: list[int | None],
        baseline: float,
        slot: Ints,
        k: int,
    ) -> None:
        self.crowd, self.similarity, self.baseline, self._slot = crowd, similarity, baseline, slot
        eligible = similarity > 0.5 / 10**PLACES
        eligible[[row for row in barred if row is not None]] = False
        rows = eligible.nonzero()[0]
        self._order = rows[ranked(similarity[rows])]
        columns = len(crowd.hub)
        self.row, self.column, self.value = self._choose(np.full(columns, k))
        weight = similarity[self.row]
        self._moves = weight * (self.value - crowd.mean[self.row])
        self._total = totals(self.column, weight, columns)
        self._unclipped = baseline + ratio(totals(self.column, self._moves, columns), self._total)
        self.rating: Floats = self._unclipped.clip(*crowd.context.summary.scale)

    def _choose(self, room: Ints) -> tuple[Ints, Ints, Floats]:
        crowd, order = self.crowd, self._order
        found = entries(order, crowd.others.rows, self._slot, room * ~crowd.hub)
        if not crowd.hub.any():
            return found
        near = entries(order[crowd.close[order]], crowd.others.rows, self._slot, room * crowd.hub)
        rows, columns = np.append(found[0], near[0]), np.append(found[1], near[1])
        return rows, columns, np.append(found[2], near[2])

    def rank(self, row: int | None, column: int | None) -> int | None:
        """A person's place by similarity: among the item's candidates, or in the whole crowd."""
        order: Ints = self._order
        if column is not None:
            order = self._choose(len(order) * (np.arange(len(self.rating)) == column))[0]
        places = (order == row).nonzero()[0]
        return int(places[0]) + 1 if len(places) else None

    def terms(self, column: int, share: float, member: str | None) -> list[Term]:
        """The parts of `share` times one item's rating."""
        terms = [Term("baseline", None, member, share * self.baseline)]
        for at in (self.column == column).nonzero()[0]:
            row, move = self.row[at], share * float(self._moves[at] / self._total[column])
            rating, weight = float(self.value[at]), float(self.similarity[row])
            terms.append(Term("neighbor", self.crowd.others.id(row), member, move, rating, weight))
        if clipped := float(self.rating[column] - self._unclipped[column]):
            terms.append(Term("clipping", None, member, share * clipped))
        return terms


def count_neighbors(estimates: list[Estimate], heard: Flags, trusted: Trusted) -> list[int]:
    """For each item, the different people behind it, in the estimates that are heard on it.

    Members and the people whom they trust are left out.
    """
    crowd, people = estimates[0].crowd, len(estimates[0].similarity)
    known = crowd.context.neighborhood.others.take(distinct(trusted.link)).ids()
    counted = np.ones(people, np.bool_)
    counted[[row for row in (*crowd.member_rows, *map(crowd.row, known)) if row is not None]] = (
        False
    )
    pairs = [
        (one.column * people + one.row)[says[one.column] & counted[one.row]]
        for one, says in zip(estimates, heard, strict=True)
    ]
    starts = np.arange(heard.shape[1] + 1) * people
    counts: list[int] = np.diff(distinct(np.concatenate(pairs)).searchsorted(starts)).tolist()
    return counts
