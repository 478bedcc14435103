"""Reads tables that arrive as a stream of rows, such as the results of queries."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, count

from grouprec_graph.core.read_options import ReadOptions
from grouprec_graph.core.tables import Tables
from grouprec_graph.readers import headers
from grouprec_graph.readers.batches import Batch, Table
from grouprec_graph.readers.builder import Builder
from grouprec_graph.readers.typed import BATCH_ROWS, from_values

# The kind of table, such as "ratings"; its name for messages; its columns' names; and its rows.
type Stream = tuple[str, str, list[str], Iterable[Sequence[object]]]


def read_rows(streams: Iterable[Stream], options: ReadOptions) -> Tables:
    """Check them by the same rules as files. Only a batch of rows is held at a time."""
    kinds = {kind.name: kind for kind in headers.KINDS}
    with Builder(options) as builder:
        for kind, name, columns, rows in streams:
            roles = headers.by_name(name, columns, kinds[kind], options.columns)
            builder.add(kinds[kind], Table(name, roles, columns, _batches(name, roles, rows)))
        return builder.finish()


def _batches(name: str, roles: dict[str, int], rows: Iterable[Sequence[object]]) -> Iterator[Batch]:
    for first, some in zip(count(1, BATCH_ROWS), batched(rows, BATCH_ROWS, strict=False)):

        def place(row: int, first: int = first) -> str:
            return f"{name}, row {first + row}"

        columns = list(zip(*some, strict=True))
        yield Batch(
            {role: from_values(columns[at], role, place) for role, at in roles.items()}, place
        )
