"""Paired bootstrap intervals over groups.

A figure is carried as its draws: the value on all groups, then on each resample. Every metric of
a `Sample` meets the same resamples, so a difference of draws is a paired difference.
"""

from collections.abc import Iterable, Mapping
from itertools import combinations

import numpy as np

from grouprec_graph.core.arrays import PLACES, TOLERANCE, Floats, ratio
from grouprec_graph.evaluation.experiment import Figure
from grouprec_graph.evaluation.metrics import Pair
from grouprec_graph.evaluation.splits import Group

RESAMPLES = 1_000
FEWEST = 3  # independent groups, below which there is no interval

Tally = dict[tuple[str, str], Pair]  # one group's, by contender and metric


class Sample:
    """Groups that share members are not independent: the same held-out ratings judge them.

    So a resample holds only as many groups as the distinct people could fill without sharing.
    That holds across seeds and folds too, since they meet the same people again.
    """

    def __init__(self, judged: Iterable[tuple[Group, Tally]], seed: int) -> None:
        self._judged, self._seed = list(judged), seed
        seats = [user for group, _ in self._judged for user in group]
        tallies = [tally for _, tally in self._judged]
        self.independent = len(tallies) * len(set(seats)) // max(len(seats), 1)
        keys = list(tallies[0] if tallies else ())
        sums = np.full((1 + RESAMPLES, 2 * len(keys)), np.nan)
        if tallies:
            pairs = np.array([[one[key] for key in keys] for one in tallies], float)
            pairs = pairs.reshape(len(tallies), -1)
            sums[0] = pairs.sum(axis=0)
        if self.independent >= FEWEST:
            random = np.random.default_rng([seed, len(seats)])
            for row in sums[1:]:
                drawn = random.integers(len(pairs), size=self.independent)
                row[:] = pairs[drawn].sum(axis=0)
        self._draws = dict(zip(keys, ratio(sums[:, ::2], sums[:, 1::2]).T, strict=True))

    def __len__(self) -> int:
        return len(self._judged)

    def __getitem__(self, key: tuple[str, str]) -> Floats:
        """The draws of one contender's metric; all NaN where there are no groups."""
        return self._draws[key] if self._judged else np.full(1 + RESAMPLES, np.nan)

    def of_size(self, *sizes: int) -> Sample:
        return Sample((one for one in self._judged if len(one[0]) in sizes), self._seed)


def figure(draws: Floats) -> Figure | None:
    """The value with the middle 95% of its resamples, or None where it is undefined."""
    value, resampled = float(draws[0]), _resampled(draws)
    if np.isnan(value):
        return None
    if resampled is None:
        return Figure(value)
    low, high = np.percentile(resampled, [2.5, 97.5]).round(PLACES).tolist()
    return Figure(value, low, high)


def _resampled(draws: Floats) -> Floats | None:
    """None where they tell nothing: too many miss the few groups it rests on, or none differs."""
    defined: Floats = draws[1:][~np.isnan(draws[1:])]
    return defined if len(defined) >= 0.975 * RESAMPLES and np.ptp(defined) > TOLERANCE else None


def differences(draws: Mapping[str, Floats], base: str) -> dict[str, Figure | None]:
    """Each minus `base`, with intervals that hold 95% of the time for all pairs at once.

    Each is ± q standard errors, where q is the 95th percentile, over the resamples, of the largest
    standardized error of any pair (max-t). So `base` may be chosen after seeing the results.
    """
    worst = np.zeros(RESAMPLES)
    for one, other in combinations(draws.values(), 2):
        if (resampled := _resampled(gap := one - other)) is not None:
            worst = np.fmax(worst, abs(gap[1:] - gap[0]) / resampled.std())
    reach, found = np.percentile(worst, 95), dict[str, Figure | None]()
    for label in draws:
        found[label] = figure(gap := draws[label] - draws[base])
        if (resampled := _resampled(gap)) is not None:
            value, half = float(gap[0]), float(reach * resampled.std())
            found[label] = Figure(value, round(value - half, PLACES), round(value + half, PLACES))
    return found


def percent_above(draws: Floats, baseline: Floats) -> Floats:
    return 100 * (ratio(draws, baseline) - 1)
