"""Reads tables whose columns have types, Parquet files and DataFrames, as batches."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING
from uuid import UUID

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
_SURROGATE = re.compile(r"[\ud800-\udfff]")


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
            place = partial(_row, name, start)
            yield Batch({r: column(rows.iloc[:, at], r, place) for r, at in roles.items()}, place)

    def column(cells: "pd.Series", role: str, place: Callable[[int], str]) -> pa.Array:
        # PyArrow guesses one type for objects, and would take True for 1.0.
        if cells.dtype != object or pd.api.types.infer_dtype(cells) in ("string", "integer"):
            with suppress(pa.ArrowException, OverflowError, TypeError, ValueError):
                return _plain(pa.array(cells, from_pandas=True))
        return from_values(cells.astype(object).where(cells.notna(), None).tolist(), role, place)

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


def from_values(values: Sequence[object], role: str, place: Callable[[int], str]) -> pa.Array:
    """Python values of any mix of types, as the text that a file would hold."""

    def text(row: int, value: object) -> str | None:
        if value is None:
            return None
        if isinstance(value, str):
            if not value.isascii() and _SURROGATE.search(value):
                raise InputError(f"{place(row)}: the {role} {value[:80]!a} is not valid Unicode.")
            return value
        if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
            return str(int(value))
        if role in _ID_ROLES and (
            isinstance(value, bool) or not isinstance(value, Integral | UUID)
        ):
            raise InputError(f"{place(row)}: the {role} {value!r:.80} is not text or an integer.")
        if isinstance(value, list | tuple | np.ndarray) and role == "tags":
            return "".join(f"{tag}|" for tag in value)
        return str(value)

    return pa.array([text(row, value) for row, value in enumerate(values)], pa.string())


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
