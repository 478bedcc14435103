"""Ratings held out of a dataset. Which ones never depends on their values."""

from collections.abc import Iterator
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

    def __init__(
        self, tables: Tables, held: Flags, train: Tables | None = None, liked: Flags | None = None
    ) -> None:
        """`train` and `liked` are for a split that comes with its own catalog, or own verdicts."""
        self._ratings, self._held, self.items = tables.ratings, held, tables.items
        kept = tables.ratings.take(np.flatnonzero(~held))
        self.train = train or replace(tables, ratings=kept, scale=_training_scale(tables, kept))
        self.graph = MemoryGraph.of(self.train)
        self.held_count, self.notes = int(held.sum()), list[str]()
        user, users, value = tables.ratings.user, len(tables.users), tables.ratings.value
        counts, trained = (np.bincount(some, minlength=users) for some in (user, kept.user))
        self._bounds = offsets(counts)
        mean = ratio(np.bincount(user, value, users).astype(float), counts)
        self._liked = value >= mean[user] - TOLERANCE if liked is None else liked
        self.rated = liked is None and not tables.scale.likes_only  # there are values to predict
        self.has_dislikes = self.rated or not self._liked[held].all()
        self.raters: Ints = np.bincount(kept.item, minlength=len(self.train.items))
        self.trained: Flags = trained > 0  # for each user
        self.holds_out: Flags = trained < counts  # likewise
        self.pool: Ints = np.flatnonzero(self.holds_out & self.trained)  # who can join a group

    @property
    def test(self) -> Ratings:
        return self._ratings.take(np.flatnonzero(self._held))

    def _entries(self, group: Group) -> tuple[Ints, Flags]:
        rows = np.array(group)
        entries = ranges(self._bounds[rows], self._bounds[rows + 1])
        return entries, self._held[entries]

    def known(self, group: Group) -> Ints:
        """The item of each of the members' training ratings."""
        entries, held = self._entries(group)
        return self._ratings.item[entries[~held]].astype(np.int64)

    def asked(self, group: Group, seen: bool = False) -> Ints:
        """The items that a member holds out; with `seen`, even if another has it in training."""
        entries, held = self._entries(group)
        items = self._ratings.item[entries].astype(np.int64)
        return np.unique(items[held]) if seen else np.setdiff1d(items[held], items[~held])

    def truth(self, group: Group, items: Ints) -> Truth:
        entries, held = self._entries(group)
        entries = entries[held & np.isin(self._ratings.item[entries], items)]
        row = np.searchsorted(group, self._ratings.user[entries])
        cells = row, items.searchsorted(self._ratings.item[entries])
        ratings = np.full((len(group), len(items)), np.nan)
        liked = np.zeros(ratings.shape, np.bool_)
        ratings[cells], liked[cells] = self._ratings.value[entries], self._liked[entries]
        return Truth(items, ratings, liked)

    def __str__(self) -> str:
        return f"{self.held_count:,} of {len(self._held):,} ratings are held out"


def _training_scale(tables: Tables, kept: Ratings) -> Scale:
    """A scale that is just the ratings' range may have come from them, so training sets it anew."""
    values, scale = tables.ratings.value, tables.scale
    if Scale(values.min(), values.max()) != scale or kept.value.min() == kept.value.max():
        return scale
    return Scale(kept.value.min(), kept.value.max())


def _places(tables: Tables, seed: int, *first: Ints) -> tuple[Ints, Ints]:
    """Each rating's place among its user's, by `first` and then by lot; and how many those are."""
    user = tables.ratings.user
    counts, places = np.bincount(user, minlength=len(tables.users)), np.empty(len(user), np.int64)
    order = np.lexsort((np.random.default_rng(seed).random(len(user)), *first, user))
    places[order] = np.arange(len(user)) - offsets(counts)[user]
    return places, counts[user]


def _holding(tables: Tables, held: Flags, what: str) -> Split:
    if not held.any():
        raise InputError(
            f"No user has enough ratings to hold out {what} of them. Evaluate when there are more."
        )
    return Split(tables, held)


def _untimed(tables: Tables) -> Tables:
    """Where what is held out is not the future, times would have methods foretell the wrong day."""
    return replace(tables, ratings=replace(tables.ratings, time=None))


def at_random(tables: Tables, share: float, seed: int) -> Split:
    """That share of each user's ratings, to the nearest whole number, but never all of them."""
    place, count = _places(tables, seed)
    held = place < np.minimum(np.floor(count * share + 0.5), count - 1)
    return _holding(_untimed(tables), held, f"{share:.0%}")


def in_folds(tables: Tables, folds: int, seed: int) -> Iterator[Split]:
    """Each user's ratings are dealt around the folds. A user's only rating is never held out."""
    place, count = _places(tables, seed)
    fold = (place + tables.ratings.user) % folds
    tables = _untimed(tables)
    return (_holding(tables, (fold == at) & (count > 1), f"1/{folds}") for at in range(folds))


def _times(tables: Tables) -> Ints:
    time = tables.ratings.time
    if time is None or len(np.unique(time[time != NO_TIME])) < 2:
        raise InputError(
            "A split by time needs ratings made at different times, and this data has none. "
            "Add a time column, or use `split=random`."
        )
    return time


def last_out(tables: Tables, seed: int) -> Split:
    """Each user's latest rating, unless it is their only one. Equal times go by lot."""
    time = _times(tables)
    place, count = _places(tables, seed, time)
    return _holding(tables, (place == count - 1) & (count > 1) & (time != NO_TIME), "the last")


def newcomers(tables: Tables, share: float, seed: int) -> Split:
    """Every rating of that share of the raters who trust someone; with no trust, of all raters."""
    raters = np.unique(tables.ratings.user)
    trusting = np.intersect1d(raters, tables.trust.truster)
    among = trusting if len(trusting) else raters
    if not (count := int(share * len(among) + TOLERANCE)):
        raise InputError(f"{share:.0%} of {len(among):,} users is too few to make a newcomer.")
    chosen = np.random.default_rng(seed).choice(among, count, replace=False)
    return Split(_untimed(tables), np.isin(tables.ratings.user, chosen))


def by_time(tables: Tables, cut: float, window: float = 1.0) -> Split:
    """Training is the earliest `cut` of all ratings, and those with no time.

    The next `window` of all ratings is held out, for the users and items that are known by then.
    """
    ratings, time = tables.ratings, _times(tables)
    now, end = np.quantile(time[time != NO_TIME], [cut, min(cut + window, 1)])
    past = time <= now
    known = np.isin(ratings.user, ratings.user[past]) & np.isin(ratings.item, ratings.item[past])
    kept = np.flatnonzero(known & (time <= end))
    if past[kept].all():
        raise InputError(
            "After the cut, no known user rates a known item. Try another `cut=` or `window=`."
        )
    return Split(_as_of_then(replace(tables, ratings=ratings.take(kept))), ~past[kept])


def _as_of_then(tables: Tables) -> Tables:
    """Without the users whom nothing mentions any more: even their number is news of the future."""
    ratings, trust = tables.ratings, tables.trust
    named = {*tables.seen, *tables.avoided_items, *tables.avoided_tags}.union(
        *tables.groups.values()
    )
    stays = np.array([user in named for user in tables.users])
    stays[np.concatenate([ratings.user, trust.truster, trust.trustee])] = True
    row = (stays.cumsum() - 1).astype(np.int32)
    return replace(
        tables,
        users=[user for user, kept in zip(tables.users, stays.tolist(), strict=True) if kept],
        ratings=replace(ratings, user=row[ratings.user]),
        trust=replace(trust, truster=row[trust.truster], trustee=row[trust.trustee]),
    )
