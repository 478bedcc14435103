"""Reads tables whose columns have types, Parquet files and DataFrames, as batches."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Any
from uuid import UUID

import numpy as np
import pyarrow as pa

from grouprec_graph.core.errors import InputError
from grouprec_graph.core.ids import PADDING
from grouprec_graph.core.read_options import ReadOptions
from grouprec_graph.readers import cells, grids, headers
from grouprec_graph.readers.batches import Batch, Table, empty, is_text, matches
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

    def read(wanted: list[str] | None) -> Iterator[tuple[int, pa.RecordBatch]]:
        start = size = 0
        try:
            for rows in file.iter_batches(BATCH_ROWS, columns=wanted, use_threads=False):
                rows.validate(full=True)
                size += rows.nbytes
                source.advance(size)
                yield start, rows
                start += len(rows)
        except (pa.ArrowException, OSError) as error:
            raise damaged(error) from None

    def batches() -> Iterator[Batch]:
        try:
            for start, rows in read([names[column] for column in roles.values()]):
                columns = {role: _plain(rows[names[column]]) for role, column in roles.items()}
                yield Batch(columns, partial(_row, source.name, start))
        except (pa.ArrowException, KeyError) as error:
            raise damaged(error) from None

    try:
        file = pyarrow.parquet.ParquetFile(source.stream, pre_buffer=False)
        names = file.schema_arrow.names
    except (pa.ArrowException, OSError) as error:
        raise damaged(error) from None
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    source.advance(sum(group.total_byte_size for group in groups))
    if across := grids.across(kind, options):
        try:
            table = pa.Table.from_batches((rows for _, rows in read(None)), file.schema_arrow)
            return _parquet_grid(source.name, table, across, options)
        except (pa.ArrowException, LookupError, TypeError, ValueError) as error:
            raise damaged(error) from None  # what pandas wrote about its index does not fit
    roles, header = _roles(source.name, names, kind, options)
    return Table(source.name, roles, header, batches())


def read_frame(frame: pd.DataFrame, kind: Kind, options: ReadOptions) -> Table:
    import pandas as pd

    def batches() -> Iterator[Batch]:
        for start in range(0, len(frame), BATCH_ROWS):
            rows = frame.iloc[start : start + BATCH_ROWS]
            place = partial(_row, name, start)
            yield Batch({r: _series(rows.iloc[:, at], r, place) for r, at in roles.items()}, place)

    name = f"The {kind.name} DataFrame"
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"The {kind.name} must be a DataFrame, not {type(frame).__name__}.")
    if across := grids.across(kind, options):
        return _frame_grid(name, frame, across, options)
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
        if value is None or (isinstance(value, float) and math.isnan(value)):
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
        if isinstance(value, list | tuple | set | np.ndarray) and role == "tags":
            tags = sorted(value, key=str) if isinstance(value, set) else value
            named = (tag.get("name", tag) if isinstance(tag, dict) else tag for tag in tags)
            return "".join(f"{text(row, tag) or ''}|" for tag in named)
        return str(value)

    return pa.array([text(row, value) for row, value in enumerate(values)], pa.string())


def _series(values: pd.Series, role: str, place: Callable[[int], str]) -> pa.Array:
    import pandas as pd

    # PyArrow guesses one type for objects, and would take True for 1.0.
    if values.dtype != object or pd.api.types.infer_dtype(values) in ("string", "integer"):
        with suppress(pa.ArrowException, OverflowError, TypeError, ValueError):
            return _plain(pa.array(values, from_pandas=True))
    return from_values(values.astype(object).where(values.notna(), None).tolist(), role, place)


def _frame_grid(name: str, frame: pd.DataFrame, across: str, options: ReadOptions) -> Table:
    def column(at: int, role: str) -> pa.Array:
        values = frame.iloc[:, at - 1] if at else frame.index.to_series()
        return _series(values, role, partial(_row, name, 0))

    _check_levels(name, frame.index.nlevels, frame.columns.nlevels)
    labels = from_values(frame.columns.tolist(), across, lambda at: f"{name}, column {at + 1}")
    header = [frame.index.name, *labels.to_pylist()]
    return _grid(name, header, column, across, options)


def _parquet_grid(name: str, table: pa.Table, across: str, options: ReadOptions) -> Table:
    """pandas saves its index as the last column, or only describes it if it is a range."""
    saved: dict[str, Any] = table.schema.pandas_metadata or {}
    indexes = saved.get("index_columns") or [{"name": None, "start": 0, "step": 1}]
    _check_levels(name, len(indexes), len(saved.get("column_indexes", ())))
    [index] = indexes
    if isinstance(index, str):
        label = None if index == "__index_level_0__" else index
        ids, table = table[index], table.drop_columns(index)
    else:
        label = index["name"]
        ids = pa.array([index["start"] + row * index["step"] for row in range(len(table))])
    columns = [_plain(column) for column in (ids, *table.columns)]
    return _grid(name, [label, *table.column_names], lambda at, _: columns[at], across, options)


def _check_levels(name: str, *levels: int) -> None:
    if max(levels) > 1:
        raise InputError(
            f"{name} has a MultiIndex, but a grid has one id for each row and column. "
            'Make it with pivot(index="user", columns="item", values="rating").'
        )


def _grid(
    name: str,
    labels: Sequence[object],
    column: Callable[[int, str], pa.Array],
    across: str,
    options: ReadOptions,
) -> Table:
    """A grid whose column 0 is the index, which holds either the rows' ids or row numbers."""
    role = grids.down(across)
    header = ["" if label is None else str(label).strip(PADDING) for label in labels]
    first = 0
    if not header[0] and len(header) > 1 and pa.types.is_integer(column(0, role).type):
        first = 1
        is_named = grids.named_key(header[1:], across, options.columns) is not None
        if not is_named and not _holds_names(column(1, "rating")):
            raise InputError(
                f"{name}: cannot tell whether the index or the first column holds the {role}s. "
                f'Name it "{role}", as in rename_axis("{role}").'
            )
    grid = grids.recognize(name, header[first:], across, options.columns)
    keys = Batch({role: column(first + grid.key, role)}, partial(_row, name, 0))
    batches = grid.batches(keys, lambda at: column(first + at, "rating"))
    return Table(name, grid.roles, header[first:], batches, rated=grid.ids)


def _holds_names(column: pa.Array) -> bool:
    """Whether some cell is text that cannot be a rating."""
    if not is_text(column):
        return False
    return bool((~empty(column) & ~matches(column, f"{cells.NUMBER}|{cells.MISSING}")).any())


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
