"""Rows of different lengths in shared arrays, where one row can be replaced cheaply."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from grouprec_graph.core.arrays import Ints, offsets, ranges


class Ragged:
    """Row r is `column[start[r]:stop[r]]`, in each column.

    >>> rows = Ragged(np.array([2, 1]), np.array([7, 8, 9]))
    >>> rows.replace(0, np.array([1, 2, 3]))
    >>> rows[0], rows[1]
    ([array([1, 2, 3])], [array([9])])
    """

    def __init__(self, lengths: Ints, *columns: NDArray[Any]) -> None:
        self._lay(lengths, list(columns))

    def _lay(self, lengths: Ints, columns: list[NDArray[Any]]) -> None:
        bounds = offsets(lengths)
        self.start, self.stop = bounds[:-1].copy(), bounds[1:].copy()
        self.columns = columns
        self._end = int(bounds[-1])

    def __getitem__(self, row: int) -> list[NDArray[Any]]:
        start, stop = self.start[row], self.stop[row]
        return [column[start:stop] for column in self.columns]

    def add_row(self) -> None:
        self.start, self.stop = np.append(self.start, 0), np.append(self.stop, 0)

    def replace(self, row: int, *runs: NDArray[Any]) -> None:
        """Write the row anew after the last one. When room runs out, the gaps are closed."""
        length = len(runs[0])
        if self._end + length > len(self.columns[0]) or not self.columns[0].flags.writeable:
            live = ranges(self.start, self.stop)
            room = length + len(live) // 4
            grown = [np.append(old[live], np.empty(room, old.dtype)) for old in self.columns]
            self._lay(self.stop - self.start, grown)
        for column, run in zip(self.columns, runs, strict=True):
            column[self._end : self._end + length] = run
        self.start[row], self.stop[row] = self._end, self._end + length
        self._end += length
