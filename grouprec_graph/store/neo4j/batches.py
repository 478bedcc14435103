"""Cutting rows into statements and transactions that a small server has the memory for."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from grouprec_graph.core.arrays import Ints, offsets

ROWS = 10_000  # larger batches outlive Neo4j's young generation
BYTES = 4 * 2**20
_ENTRY = 50  # what the server needs for an entry of a list, beside its characters


def size(properties: Mapping[str, Any]) -> int:
    """About how many bytes these properties hold, beside their numbers."""
    total = 0
    for value in properties.values():
        if isinstance(value, str | bytes):
            total += len(value)
        elif isinstance(value, list):
            total += sum(len(entry) + _ENTRY for entry in value)
    return total


def cut[T](rows: Iterable[T], weigh: Callable[[T], int] = lambda _: 0) -> Iterator[list[T]]:
    """Runs of rows, bounded in number and in their total size."""
    batch: list[T] = []
    held = 0
    for row in rows:
        batch.append(row)
        held += weigh(row)
        if len(batch) >= ROWS or held >= BYTES:
            yield batch
            batch, held = [], 0
    if batch:
        yield batch


def slices(sizes: Ints) -> Iterator[slice]:
    """The same for rows that are held as columns."""
    ends, start = offsets(sizes), 0
    while start < len(sizes):
        stop = int(ends.searchsorted(ends[start] + BYTES, "right")) - 1
        stop = min(max(stop, start + 1), start + ROWS)
        yield slice(start, stop)
        start = stop
