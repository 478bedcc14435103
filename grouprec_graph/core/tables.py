"""A whole dataset as checked columns: what readers produce and what both back ends take."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from grouprec_graph.core.errors import InputError
from grouprec_graph.core.scale import Scale

NO_TIME = np.iinfo(np.int64).min


@dataclass(frozen=True)
class Ratings:
    """One entry for each (user, item) pair, sorted by user and then item."""

    user: NDArray[np.int32]  # positions in `Tables.users`
    item: NDArray[np.int32]  # positions in `Tables.items`
    value: NDArray[np.float64]
    time: NDArray[np.int64] | None = None  # milliseconds since 1970 UTC, or NO_TIME
    review: list[str | None] | None = None  # None where the data has no text at all

    def __len__(self) -> int:
        return len(self.value)

    def take(self, rows: NDArray[np.intp]) -> Ratings:
        """The entries at these ascending positions."""
        return Ratings(
            self.user[rows],
            self.item[rows],
            self.value[rows],
            None if self.time is None else self.time[rows],
            None if self.review is None else [self.review[row] for row in rows.tolist()],
        )


@dataclass(frozen=True)
class Trust:
    """One entry for each (truster, trustee) pair, sorted that way, with no self-trust."""

    truster: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    trustee: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    weight: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))  # 0 to 1

    def __len__(self) -> int:
        return len(self.weight)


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
