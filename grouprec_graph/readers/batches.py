"""What every format is turned into before it is checked: batches of columns, named by role."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.ids import PADDING

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Batch:
    """Some rows of a table. `place` names a row for a message, such as "a.csv, line 7"."""

    columns: Mapping[str, pa.Array]
    place: Callable[[int], str]
    decimal_comma: bool = False  # whether "1,250" is surely one and a quarter

    def refuse(
        self, bad: Mask, role: str, problem: str, error: type[InputError] = InputError
    ) -> None:
        """Raise for the first bad row, if there is one, with its place and value."""
        if bad.any():
            row = int(bad.argmax())
            value = self.columns[role][row].as_py()
            shown = "" if value is None or value == "" else f" {quoted(str(value))}"
            raise error(f"{self.place(row)}: the {role}{shown} {problem}")

    def trimmed(self) -> Batch:
        """Without the whitespace around cells, and without blank rows."""
        columns = {
            role: pc.utf8_trim(column, PADDING) if is_text(column) else column
            for role, column in self.columns.items()
        }
        blank = empty(next(iter(columns.values())))
        if blank.any():
            blank = np.logical_and.reduce([empty(column) for column in columns.values()])
        if not blank.any():
            return replace(self, columns=columns)
        rows = np.flatnonzero(~blank)
        return replace(
            self,
            columns={role: take(column, rows) for role, column in columns.items()},
            place=lambda row: self.place(int(rows[row])),
        )


@dataclass(frozen=True)
class Table:
    """A table that is being read: the column of each role, and its rows to come."""

    name: str
    roles: Mapping[str, int]
    header: list[str] | None
    batches: Iterator[Batch]
    skipped: int = 0  # lines of text above the table
    rated: Collection[int] = ()  # in a grid, the columns of ratings


# PyArrow imports pandas, which takes longer than reading most files, as soon as it converts
# to or from NumPy or Python. The functions below share buffers instead.


def to_numpy(column: pa.Array, dtype: type[Any]) -> NDArray[Any]:
    """A view of a fixed-width column. What it holds at a null is arbitrary."""
    if not len(column):
        return np.empty(0, dtype)
    return np.frombuffer(column.buffers()[1], dtype, len(column) + column.offset)[column.offset :]


def to_mask(column: pa.Array) -> Mask:
    """A boolean column, with null as false."""
    return to_numpy(pc.and_kleene(column, column.is_valid()).cast(pa.uint8()), np.bool_)


def take(column: pa.Array, rows: NDArray[np.intp]) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(rows, np.int64))
    return column.take(pa.Array.from_buffers(pa.int64(), len(rows), [None, buffer]))


def is_text(column: pa.Array) -> bool:
    return bool(pa.types.is_string(column.type))


def matches(column: pa.Array, pattern: str) -> Mask:
    """Which cells match as a whole."""
    return to_mask(pc.match_substring_regex(column, f"^(?:{pattern})$"))


def empty(column: pa.Array) -> Mask:
    """Which cells are null, NaN or text of no length."""
    if is_text(column):
        return ~to_mask(pc.binary_length(column).cast(pa.bool_()))
    return to_mask(column.is_null(nan_is_null=True))
