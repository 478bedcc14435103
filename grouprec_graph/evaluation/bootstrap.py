"""Paired bootstrap intervals over groups.

A figure is carried as its draws: the value on all groups, then on each resample. Every metric of
a `Sample` meets the same resamples, so a difference of draws is a paired difference.
"""

from collections.abc import Mapping

import numpy as np

from grouprec_graph.core.arrays import PLACES, Floats, ratio
from grouprec_graph.evaluation.experiment import Figure
from grouprec_graph.evaluation.metrics import Pair
from grouprec_graph.evaluation.splits import Group

RESAMPLES = 1_000
FEWEST = 3  # independent groups, below which there is no interval

Tally = dict[tuple[str, str], Pair]  # one group's, by contender and metric


class Sample:
    """Groups that share members are not independent: the same held-out ratings judge them.

    So a resample holds only as many groups as the distinct people could fill without sharing.
    """

    def __init__(self, tallies: Mapping[Group, Tally], seed: int) -> None:
        self._tallies, self._seed = tallies, seed
        seats = [user for group in tallies for user in group]
        self.independent = len(tallies) * len(set(seats)) // max(len(seats), 1)
        keys = list(next(iter(tallies.values()), ()))
        sums = np.full((1 + RESAMPLES, 2 * len(keys)), np.nan)
        if tallies:
            pairs = np.array([[one[key] for key in keys] for one in tallies.values()], float)
            pairs = pairs.reshape(len(tallies), -1)
            sums[0] = pairs.sum(axis=0)
        if self.independent >= FEWEST:
            random = np.random.default_rng([seed, len(seats)])
            for row in sums[1:]:
                drawn = random.integers(len(pairs), size=self.independent)
                row[:] = pairs[drawn].sum(axis=0)
        self._draws = dict(zip(keys, ratio(sums[:, ::2], sums[:, 1::2]).T, strict=True))

    def __len__(self) -> int:
        return len(self._tallies)

    def __getitem__(self, key: tuple[str, str]) -> Floats:
        """The draws of one contender's metric; all NaN where there are no groups."""
        return self._draws[key] if self._tallies else np.full(1 + RESAMPLES, np.nan)

    def of_size(self, *sizes: int) -> Sample:
        kept = {group: tally for group, tally in self._tallies.items() if len(group) in sizes}
        return Sample(kept, self._seed)


def figure(draws: Floats) -> Figure | None:
    """The value with the middle 95% of its resamples, or None where it is undefined."""
    value, resampled = float(draws[0]), draws[1:][~np.isnan(draws[1:])]
    if np.isnan(value):
        return None
    if len(resampled) < 0.975 * RESAMPLES:  # it rests on so few groups that resamples miss them
        return Figure(value)
    low, high = np.percentile(resampled, [2.5, 97.5]).round(PLACES).tolist()
    return Figure(value, low, high)


def percent_above(draws: Floats, baseline: Floats) -> Floats:
    return 100 * (ratio(draws, baseline) - 1)
