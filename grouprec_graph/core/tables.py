"""A whole dataset as checked columns: what readers produce and what both back ends take."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grouprec_graph.core.errors import InputError
from grouprec_graph.core.scale import Scale

NO_TIME = np.iinfo(np.int64).min
NO_MINUTE = np.iinfo(np.int32).min


def minutes(time: NDArray[np.int64]) -> NDArray[np.int32]:
    """Times as whole minutes since 1970, which is how profiles hold them.

    >>> minutes(np.array([119_999, -1, 2**60, NO_TIME])).tolist()
    [1, -1, 2147483647, -2147483648]
    """
    whole = (time // 60_000).clip(NO_MINUTE + 1, np.iinfo(np.int32).max)
    return np.where(time == NO_TIME, NO_MINUTE, whole).astype(np.int32)


@dataclass(frozen=True)
class Ratings:
    """One entry for each (user, item) pair, sorted by user and then item."""

    user: NDArray[np.int32]  # positions in `Tables.users`
    item: NDArray[np.int32]  # positions in `Tables.items`
    value: NDArray[np.float64]
    time: NDArray[np.int64] | None = None  # milliseconds since 1970 UTC, or NO_TIME
    review: list[str | None] | None = None  # None where the data has no text at all
    live: NDArray[np.bool_] | None = None  # which were given by a write, and came from no load

    def __len__(self) -> int:
        return len(self.value)

    @property
    def pairs(self) -> NDArray[np.int64]:
        """One number for each user and item, in their order."""
        return (self.user.astype(np.int64) << 32) + self.item

    def filled(self) -> Columns:
        size = len(self)
        return Columns(
            self.user,
            self.item,
            self.value,
            np.full(size, NO_TIME) if self.time is None else self.time.copy(),
            np.full(size, None) if self.review is None else np.array(self.review, object),
            np.zeros(size, bool) if self.live is None else self.live.copy(),
        )

    def take(self, rows: NDArray[np.intp]) -> Ratings:
        """The entries at these positions."""
        return Ratings(
            self.user[rows],
            self.item[rows],
            self.value[rows],
            None if self.time is None else self.time[rows],
            None if self.review is None else [self.review[row] for row in rows.tolist()],
            None if self.live is None else self.live[rows],
        )

    @classmethod
    def joined(cls, parts: Sequence[Ratings]) -> Ratings:
        """These entries end to end. A column that says nothing is None."""

        def column(name: str, kind: type, missing: Any = 0) -> Any:
            own = ((getattr(part, name), len(part)) for part in parts)
            filled: Any = (
                np.full(size, missing, kind) if one is None else one for one, size in own
            )
            return np.concatenate([np.empty(0, kind), *filled])

        time, live = column("time", np.int64, NO_TIME), column("live", np.bool_)
        texts = (text for part in parts for text in part.review or [None] * len(part))
        return cls(
            column("user", np.int32),
            column("item", np.int32),
            column("value", np.float64),
            time if (time != NO_TIME).any() else None,
            list(texts) if any(any(part.review or ()) for part in parts) else None,
            live if live.any() else None,
        )


class RatingRow(NamedTuple):
    """One row of a write in bulk."""

    user: str
    item: str
    rating: float | None  # None takes it back
    at: int | None
    review: str | None


class Columns(NamedTuple):
    """Ratings with every column present. The last three are copies, which may be changed."""

    user: NDArray[np.int32]
    item: NDArray[np.int32]
    value: NDArray[np.float64]
    time: NDArray[np.int64]
    review: NDArray[np.object_]
    live: NDArray[np.bool_]

    def ratings(self) -> Ratings:
        review = self.review.tolist() if self.review.any() else None
        return Ratings(self.user, self.item, self.value, self.time, review, self.live)


@dataclass(frozen=True)
class Trust:
    """One entry for each (truster, trustee) pair, sorted that way, with no self-trust."""

    truster: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    trustee: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    weight: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))  # 0 to 1

    def __len__(self) -> int:
        return len(self.weight)

    @classmethod
    def of(cls, users: Sequence[str], weights: Mapping[tuple[str, str], float]) -> Trust:
        position = {user: at for at, user in enumerate(users)}
        edges = sorted((position[a], position[b], weight) for (a, b), weight in weights.items())
        truster, trustee, weight = np.array(edges, np.float64).reshape(-1, 3).T
        return cls(truster.astype(np.int32), trustee.astype(np.int32), weight.copy())

    def by_ids(self, users: Sequence[str]) -> dict[tuple[str, str], float]:
        edges = zip(self.truster.tolist(), self.trustee.tolist(), self.weight.tolist(), strict=True)
        return {(users[truster], users[trustee]): weight for truster, trustee, weight in edges}


def grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, tuple[str, ...]]:
    """
    >>> grouped([("ben", "up"), ("ana", "up"), ("ana", "jaws")])
    {'ana': ('jaws', 'up'), 'ben': ('up',)}
    """
    runs = groupby(sorted(set(pairs)), itemgetter(0))
    return {first: tuple(second for _, second in run) for first, run in runs}


@dataclass(frozen=True)
class Report:
    """What a reader read, merged and dropped, and what it assumed."""

    counts: dict[str, int] = field(default_factory=dict)  # such as {"repeated ratings merged": 3}
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Tables:
    """`users` and `items` hold every id that any table mentions, once, sorted as text."""

    users: list[str]
    items: list[str]
    ratings: Ratings
    scale: Scale
    trust: Trust = field(default_factory=Trust)
    titles: dict[str, str] = field(default_factory=dict)  # by item id, where there is one
    tags: dict[str, tuple[str, ...]] = field(default_factory=dict)  # likewise
    groups: dict[str, list[str]] = field(default_factory=dict)  # name -> sorted member ids
    report: Report = field(default_factory=Report)
    years: dict[str, int] = field(default_factory=dict)  # by item id, where a column gives one
    links: dict[str, tuple[str, ...]] = field(default_factory=dict)  # such as "imdb:0133093"
    seen: dict[str, tuple[str, ...]] = field(default_factory=dict)  # user -> unrated items, sorted
    avoided_items: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by user, sorted
    avoided_tags: dict[str, tuple[str, ...]] = field(default_factory=dict)  # likewise, casefolded

    @classmethod
    def given(cls, value: object) -> Tables:
        if not isinstance(value, Tables):
            raise InputError("Pass what `read_frames` or `read_files` returns, from `readers`.")
        return value

    @classmethod
    def empty(cls, scale: Scale) -> Tables:
        nobody = np.empty(0, np.int32)
        return cls([], [], Ratings(nobody, nobody, np.empty(0)), scale)
