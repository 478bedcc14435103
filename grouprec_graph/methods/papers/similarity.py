"""The four similarities between a member and other people. K is the items that both rated."""

from functools import cached_property, reduce

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Floats, Ints, ratio
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import People, Summary
from grouprec_graph.core.means import means
from grouprec_graph.core.scale import Scale
from grouprec_graph.methods.shared.loops import overlaps, pearson

FINE = 100  # steps across the scale: enough to keep any usual scale's levels apart
KEPT = 12  # members whose overlaps are kept, since `ngr-trust` needs each twice


def star_steps(scale: Scale) -> int:
    """The number of steps between a scale's levels, for ratings that fall between them.

    >>> star_steps(Scale(1, 5)), star_steps(Scale(0.5, 4)), star_steps(Scale(0, 100))
    (4, 7, 100)
    """
    halves = scale.low % 1 or scale.high % 1
    steps = round(scale.span * (2 if halves else 1))
    return steps if 2 <= steps <= FINE else 10


@compiled
def _histograms(
    start: Ints, stop: Ints, value: Floats, low: float, step: float, place: Ints, places: int
) -> Floats:
    """√P for each person, with each level of the scale counted at its `place`."""
    roots, per_step = np.zeros((len(start), places)), 1 / step
    for row in range(len(start)):
        values, own = value[start[row] : stop[row]], roots[row]
        for at in range(len(values)):  # the nearest level, or the lower of two
            level = np.uint32((values[at] - low) * per_step + 0.5 - TOLERANCE)
            own[place[min(level, np.uint32(len(place) - 1))]] += 1
        share = 1 / max(len(values), 1)
        for at in range(places):
            own[at] = np.sqrt(own[at] * share)
    return roots


@compiled
def _hellinger(own: Floats, others: Floats) -> Floats:
    alike = np.zeros(len(others))
    for row in range(len(others)):
        apart = both = 0.0
        for at in range(len(own)):
            apart += (own[at] - others[row, at]) ** 2
            both += own[at] * others[row, at]
        alike[row] = 1 - np.sqrt(apart / 2) if both else 0.0
    return alike


class Panel:
    """The members and some other people, with what all comparisons between them share."""

    def __init__(self, members: People, others: People, summary: Summary, steps: int) -> None:
        self.members, self.others, self.summary, self.steps = members, others, summary, steps
        self.own_mean, self.mean = means(members.rows), means(others.rows)
        self._kept: dict[int, Floats] = {}

    def compare(self, member: int) -> Comparison:
        if (sums := self._kept.get(member)) is None:
            one, bounds = slice(member, member + 1), np.array([0, len(self.mean)])
            own = self.members.take(one).rows, self.own_mean[one]
            sums = overlaps(*own, bounds, self.others.rows, self.mean, self.summary.keys)
            if len(self._kept) < KEPT:
                self._kept[member] = sums
        return Comparison(self, member, sums)

    @cached_property
    def histograms(self) -> tuple[Floats, Floats]:
        """Of the members and the others. Levels that no member uses can share one place."""
        scale, members, others = self.summary.scale, self.members, self.others
        grid = scale.low, scale.span / self.steps
        levels = np.arange(self.steps + 1, dtype=np.uint32)
        own = _histograms(members.start, members.stop, members.value, *grid, levels, len(levels))
        used = own.any(axis=0)
        place = (used.cumsum() * used).astype(np.uint32)
        rest = *grid, place, int(used.sum()) + 1
        return (
            _histograms(members.start, members.stop, members.value, *rest),
            _histograms(others.start, others.stop, others.value, *rest),
        )


class Comparison:
    """One member against the others, with each part of the similarity worked out on demand."""

    def __init__(self, panel: Panel, member: int, sums: Floats) -> None:
        self._panel, self._member, self._sums = panel, member, sums

    def pearson(self) -> Floats:
        return pearson(self._sums)

    def jaccard(self) -> Floats:
        """|K| / the number of items that either rated."""
        shared = self._sums[0]
        own = self._panel.members.counts[self._member]
        return ratio(shared, own + self._panel.others.counts - shared, 0)

    def msd(self) -> Floats:
        """1 − the mean over K of ((r(u,i) − r(v,i)) / (high − low))², or 0 where K is empty."""
        panel, (shared, x, y, xy, xx, yy) = self._panel, self._sums
        gap = panel.own_mean[self._member] - panel.mean
        squares = xx - 2 * xy + yy + gap * (2 * (x - y) + shared * gap)
        return 1 - ratio(squares / panel.summary.scale.span**2, shared, 1)

    def hellinger(self) -> Floats:
        """Hg = 1 − √(½ Σ_h (√P_u(h) − √P_v(h))²), or 0 against someone with no ratings."""
        own, others = self._panel.histograms
        return _hellinger(own[self._member], others)

    def parts(self, name: str) -> dict[str, Floats]:
        """The measures that make up this similarity."""
        names = ("pearson", "hellinger", "jaccard") if name == "copc-hg" else (name,)
        return {part: getattr(self, part)() for part in names}

    def similarity(self, name: str) -> Floats:
        """One measure, or for `copc-hg` (reconstructed): ½ · pearson + ½ · (Hg + jaccard)."""
        parts = self.parts(name)
        return reduce(np.add, parts.values()) / 2 if name == "copc-hg" else parts[name]
