"""The four similarities between a member and other people. K is the items that both rated."""

import numpy as np

from grouprec_graph.arrays import TOLERANCE, Floats, Ints, compiled, ratio
from grouprec_graph.graph import People
from grouprec_graph.methods.loops import overlaps
from grouprec_graph.scale import Scale

FINE = 100  # steps across the scale: enough to keep any usual scale's levels apart


def pearson(sums: Floats) -> Floats:
    """Σ_K xy / √(Σ_K x² · Σ_K y²) from `overlaps`, or 0 where that is undefined."""
    xy, xx, yy = sums[3:]
    return ratio(xy, np.sqrt(xx * yy) * (np.minimum(xx, yy) > TOLERANCE**2), 0)


def star_steps(scale: Scale) -> int:
    """The number of steps between a scale's levels, for ratings that fall between them.

    >>> star_steps(Scale(1, 5)), star_steps(Scale(0.5, 4)), star_steps(Scale(0, 100))
    (4, 7, 100)
    """
    halves = scale.low % 1 or scale.high % 1
    steps = round(scale.span * (2 if halves else 1))
    return steps if 2 <= steps <= FINE else 10


@compiled
def _shared_levels(
    own: Floats,
    start: Ints,
    stop: Ints,
    item: Ints,
    value: Floats,
    low: float,
    step: float,
    steps: int,
) -> Floats:
    """Σ_h (√P_u(h) − √P_v(h))² for each other person v, where P is the share at each level."""
    mine, theirs, apart = np.zeros(steps + 1), np.zeros(steps + 1), np.zeros(len(start))
    levels, used = np.empty(steps + 1, np.int64), 0
    for row in range(-1, len(start)):
        values = own if row < 0 else value[start[row] : stop[row]]
        for rating in values:
            level = int((rating - low) / step + 0.5 - TOLERANCE)  # the nearest, or the lower
            theirs[level] += 1
            if row < 0 and theirs[level] == 1:
                levels[used] = level
                used += 1
        elsewhere = len(values)
        for level in levels[:used]:
            root = np.sqrt(theirs[level] / len(values))
            elsewhere -= int(theirs[level])
            if row < 0:
                mine[level] = root
            else:
                apart[row] += (mine[level] - root) ** 2
            theirs[level] = 0
        if row >= 0:
            apart[row] += elsewhere / len(values)
    return apart


class Comparison:
    """One member against many people, with each part of the similarity worked out on demand."""

    def __init__(
        self, member: People, others: People, mean: Floats, scale: Scale, keys: int, steps: int
    ) -> None:
        self._member, self._others, self._scale, self._steps = member, others, scale, steps
        self._own = member.ratings(0)[1]
        own_mean = np.array([self._own.sum() / max(len(self._own), 1)])
        self._gap = own_mean - mean
        bounds = np.array([0, len(mean)])
        self._sums = overlaps(*member.arrays, own_mean, bounds, *others.arrays, mean, keys)

    def pearson(self) -> Floats:
        return pearson(self._sums)

    def jaccard(self) -> Floats:
        """|K| / the number of items that either rated."""
        shared = self._sums[0]
        return ratio(shared, len(self._own) + self._others.counts - shared, 0)

    def msd(self) -> Floats:
        """1 − the mean over K of ((r(u,i) − r(v,i)) / (high − low))², or 0 where K is empty."""
        shared, x, y, xy, xx, yy = self._sums
        squares = xx - 2 * xy + yy + self._gap * (2 * (x - y) + shared * self._gap)
        return 1 - ratio(squares / self._scale.span**2, shared, 1)

    def hellinger(self) -> Floats:
        """Hg = 1 − √(½ Σ_h (√P_u(h) − √P_v(h))²), or 0 against someone with no ratings."""
        scale, steps = self._scale, self._steps
        apart = _shared_levels(
            self._own, *self._others.arrays, scale.low, scale.span / steps, steps
        )
        both_rate = (self._others.counts > 0) & (len(self._own) > 0)
        return np.where(both_rate, 1 - np.sqrt(apart / 2), 0)

    def parts(self, name: str) -> dict[str, Floats]:
        """The measures that make up this similarity."""
        names = ("pearson", "hellinger", "jaccard") if name == "copc-hg" else (name,)
        return {part: getattr(self, part)() for part in names}

    def similarity(self, name: str) -> Floats:
        """One measure, or for `copc-hg` (reconstructed): ½ · pearson + ½ · (Hg + jaccard)."""
        total: Floats = np.add.reduce(list(self.parts(name).values()))
        return total / 2 if name == "copc-hg" else total
