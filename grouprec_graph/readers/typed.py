"""Reads tables whose columns have types, Parquet files and DataFrames, as batches."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from grouprec_graph.errors import InputError
from grouprec_graph.read_options import ReadOptions
from grouprec_graph.readers import headers
from grouprec_graph.readers.batches import Batch, Table
from grouprec_graph.readers.headers import Kind
from grouprec_graph.readers.sources import Source

if TYPE_CHECKING:
    import pandas as pd

BATCH_ROWS = 2**15
_ID_ROLES = ("user", "item", "truster", "trustee", "group")


def read_parquet(source: Source, kind: Kind, options: ReadOptions) -> Table:
    import pyarrow.parquet

    def damaged(error: Exception) -> InputError:
        cause = str(error).partition("\n")[0]
        return InputError(f"{source.name} is truncated or damaged ({cause}). Get it again.")

    def batches() -> Iterator[Batch]:
        start = size = 0
        wanted = [names[column] for column in roles.values()]
        try:
            for rows in file.iter_batches(BATCH_ROWS, columns=wanted, use_threads=False):
                rows.validate(full=True)
                size += rows.nbytes
                source.advance(size)
                columns = {role: _plain(rows[names[column]]) for role, column in roles.items()}
                yield Batch(columns, partial(_row, source.name, start))
                start += len(rows)
        except (pa.ArrowException, OSError, KeyError) as error:
            raise damaged(error) from None

    try:
        file = pyarrow.parquet.ParquetFile(source.stream, pre_buffer=False)
        names = file.schema_arrow.names
    except (pa.ArrowException, OSError) as error:
        raise damaged(error) from None
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    source.advance(sum(group.total_byte_size for group in groups))
    roles, header = _roles(source.name, names, kind, options)
    return Table(source.name, roles, header, batches())


def read_frame(frame: "pd.DataFrame", kind: Kind, options: ReadOptions) -> Table:
    import pandas as pd

    def batches() -> Iterator[Batch]:
        for start in range(0, len(frame), BATCH_ROWS):
            rows = frame.iloc[start : start + BATCH_ROWS]
            columns = {role: column(rows.iloc[:, at], role) for role, at in roles.items()}
            yield Batch(columns, partial(_row, name, start))

    def column(cells: "pd.Series", role: str) -> pa.Array:
        try:
            return _plain(pa.array(cells, from_pandas=True))
        except (pa.ArrowException, OverflowError, TypeError, ValueError):  # mixed types
            return from_values(cells.astype(object).where(cells.notna(), None).tolist(), role, name)

    name = f"The {kind.name} DataFrame"
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"The {kind.name} must be a DataFrame, not {type(frame).__name__}.")
    labels = [str(label) for label in frame.columns]
    if any(frame.index.names) and not (
        headers.candidates(labels, kind, options.columns).keys() >= set(kind.required)
    ):
        frame = frame.reset_index(allow_duplicates=True)
    roles, header = _roles(name, [str(label) for label in frame.columns], kind, options)
    return Table(name, roles, header, batches())


def from_values(values: Sequence[object], role: str, name: str) -> pa.Array:
    """Python values of any mix of types, as the text that a file would hold."""

    def text(value: object) -> str | None:
        if value is None or isinstance(value, str):
            return value
        if isinstance(value, date):
            return value.isoformat()
        if isinstance(value, list | tuple | np.ndarray) and role == "tags":
            return "|".join(map(str, value))
        if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
            return str(int(value))
        is_exact = isinstance(value, Real) and not isinstance(value, bool | float | np.floating)
        if role in _ID_ROLES and not is_exact:
            raise InputError(f"{name}: the {role} {value!r:.80} is not text or an integer.")
        return str(value)

    try:
        return pa.array([text(value) for value in values], pa.string())
    except UnicodeEncodeError as error:
        raise InputError(
            f"{name}: the {role} {error.object[:80]!a} is not valid Unicode."
        ) from None


def _roles(
    name: str, labels: list[str], kind: Kind, options: ReadOptions
) -> tuple[dict[str, int], list[str] | None]:
    if labels == [str(column) for column in range(len(labels))]:
        return headers.by_position(name, len(labels), kind, options.columns), None
    return headers.by_name(name, labels, kind, options.columns), labels


def _plain(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """One array, with categories spelled out and every kind of text as `string`."""
    if isinstance(column, pa.ChunkedArray):
        column = column.combine_chunks()
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if column.type in (pa.large_string(), pa.string_view(), pa.binary(), pa.null()):
        return column.cast(pa.string())
    return column


def _row(name: str, start: int, row: int) -> str:
    return f"{name}, row {start + row + 1}"
