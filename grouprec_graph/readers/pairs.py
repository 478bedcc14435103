"""Collects rows that give a number to a pair of ids: ratings and trust."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grouprec_graph.core.tables import NO_TIME, Ratings
from grouprec_graph.readers.numbering import Codes, latest_of_each_pair


@dataclass
class Pairs:
    """Columns in batches, as they were read. A NaN value marks an empty cell."""

    first: list[Codes] = field(default_factory=list)
    second: list[Codes] = field(default_factory=list)
    value: list[NDArray[np.float64]] = field(default_factory=list)
    time: dict[int, NDArray[np.int64]] = field(default_factory=dict)  # by the batch's first row
    review: list[str | None] = field(default_factory=list)  # up to the last batch that has some
    rows: int = 0

    def add(
        self,
        first: Codes,
        second: Codes,
        value: NDArray[np.float64],
        time: NDArray[np.int64] | None,
        review: list[str | None] | None = None,
    ) -> None:
        self.first.append(first)
        self.second.append(second)
        self.value.append(value)
        if time is not None:
            self.time[self.rows] = time
        if review is not None:
            self.review += [None] * (self.rows - len(self.review)) + review
        self.rows += len(value)

    def merge(self) -> tuple[Ratings, int, int]:
        """One sorted entry for each pair, and how many rows were empty and repeated.

        Each column is let go as soon as it has been copied, to keep the peak low.
        """
        first, second = _joined(self.first, np.int32), _joined(self.second, np.int32)
        value = _joined(self.value, np.float64)
        time = np.full(self.rows, NO_TIME) if self.time else None
        while time is not None and self.time:
            start, part = self.time.popitem()
            time[start : start + len(part)] = part
        gaps = np.isnan(value)
        first[gaps] = -1  # so that they sort first, and replace no real row
        rows = latest_of_each_pair(first, second, time)
        rows = rows[np.count_nonzero(gaps[rows]) :]
        first = first[rows]
        second = second[rows]
        value = value[rows]
        time = None if time is None else time[rows]
        time = None if time is None or (time == NO_TIME).all() else time
        review = None
        if any(self.review):
            self.review += [None] * (self.rows - len(self.review))
            review = [self.review[row] for row in rows.tolist()]
        empty = int(gaps.sum())
        return Ratings(first, second, value, time, review), empty, len(gaps) - empty - len(rows)


def _joined(parts: list[NDArray[Any]], dtype: type[Any]) -> NDArray[Any]:
    joined = np.concatenate([np.empty(0, dtype), *parts])
    parts.clear()
    return joined
