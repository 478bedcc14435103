"""Ratings held out of a dataset. Which ones never depends on their values."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Flags, Floats, Ints, offsets, ranges, ratio
from grouprec_graph.core.errors import InputError
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import NO_TIME, Ratings, Tables
from grouprec_graph.store.memory import MemoryGraph

Group = tuple[int, ...]  # ascending positions in `Tables.users`


class Truth(NamedTuple):
    """What a group holds out. Rows are members, and columns are the ascending `items`."""

    items: Ints
    ratings: Floats  # NaN where the member holds none out
    liked: Flags  # at or above the mean of all that member's ratings

    @property
    def disliked(self) -> Flags:
        return ~np.isnan(self.ratings) & ~self.liked


class Split:
    """`train` and `graph` are all that methods see. `truth` is only for judging their answers."""

    def __init__(self, tables: Tables, held: Flags) -> None:
        self._ratings, self._held = tables.ratings, held
        kept = tables.ratings.take(np.flatnonzero(~held))
        self.train = replace(tables, ratings=kept, scale=_training_scale(tables, kept))
        self.graph = MemoryGraph.of(self.train)
        self.held_count = int(held.sum())
        user, users = tables.ratings.user, len(tables.users)
        counts, trained = (np.bincount(some, minlength=users) for some in (user, kept.user))
        self._bounds = offsets(counts)
        self._mean = ratio(np.bincount(user, tables.ratings.value, users).astype(float), counts)
        self.holds_out: Flags = trained < counts  # for each user
        self.pool: Ints = np.flatnonzero(self.holds_out & (trained > 0))  # who can join a group

    def _entries(self, group: Group) -> tuple[Ints, Flags]:
        rows = np.array(group)
        entries = ranges(self._bounds[rows], self._bounds[rows + 1])
        return entries, self._held[entries]

    def asked(self, group: Group, seen: bool = False) -> Ints:
        """The items that a member holds out; with `seen`, even if another has it in training."""
        entries, held = self._entries(group)
        items = self._ratings.item[entries].astype(np.int64)
        return np.unique(items[held]) if seen else np.setdiff1d(items[held], items[~held])

    def truth(self, group: Group, items: Ints) -> Truth:
        entries, held = self._entries(group)
        entries = entries[held & np.isin(self._ratings.item[entries], items)]
        row = np.searchsorted(group, self._ratings.user[entries])
        ratings = np.full((len(group), len(items)), np.nan)
        ratings[row, items.searchsorted(self._ratings.item[entries])] = self._ratings.value[entries]
        return Truth(items, ratings, ratings >= self._mean[list(group), None] - TOLERANCE)

    def __str__(self) -> str:
        return f"{self.held_count:,} of {len(self._held):,} ratings are held out"


def _training_scale(tables: Tables, kept: Ratings) -> Scale:
    """A scale that is just the ratings' range may have come from them, so training sets it anew."""
    values, scale = tables.ratings.value, tables.scale
    if Scale(values.min(), values.max()) != scale or kept.value.min() == kept.value.max():
        return scale
    return Scale(kept.value.min(), kept.value.max())


def at_random(tables: Tables, share: float, seed: int) -> Split:
    """That share of each user's ratings, to the nearest whole number, but never all of them."""
    user = tables.ratings.user
    counts = np.bincount(user, minlength=len(tables.users))
    quota = np.minimum(np.floor(counts * share + 0.5), counts - 1)
    shuffled = np.lexsort((np.random.default_rng(seed).random(len(user)), user))
    held = np.zeros(len(user), np.bool_)
    held[shuffled] = np.arange(len(user)) - offsets(counts)[user] < quota[user]
    if not held.any():
        raise InputError(
            f"No user has enough ratings to hold out {share:.0%} of them. "
            "Evaluate when there are more."
        )
    return Split(tables, held)


def by_time(tables: Tables, share: float) -> Split:
    """The latest share of all ratings, so that nobody's future informs anyone's past.

    Ratings with no time stay in training.
    """
    time = tables.ratings.time
    known = np.sort(time[time != NO_TIME]) if time is not None else np.empty(0)
    if time is None or not len(known) or known[0] == known[-1]:
        raise InputError(
            "A split by time needs ratings made at different times, and this data has none. "
            "Add a time column, or use `split=random`."
        )
    first_held = known[min(round(len(known) * (1 - share)), len(known) - 1)]
    return Split(tables, time >= max(first_held, known[0] + 1))
