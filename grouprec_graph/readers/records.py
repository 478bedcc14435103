"""Reads JSON objects as a table: one on each line, or all in one array."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

from grouprec_graph.core import limits
from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.read_options import ReadOptions
from grouprec_graph.readers import headers
from grouprec_graph.readers.batches import Batch, Table
from grouprec_graph.readers.layout import COLUMNS
from grouprec_graph.readers.sources import Block
from grouprec_graph.readers.typed import from_values

Record = dict[str, Any]
Row = tuple[str, Sequence[object]]  # its place, such as "line 7", and its cells

ARRAY_CHARACTERS = 2**26


def is_json(text: str) -> bool:
    return bool(re.match(r'\s*(\[\s*)?\{\s*["\']', text))


def read_records(
    name: str, blocks: Iterator[Block], kind: headers.Kind, options: ReadOptions
) -> Table:
    """Keys are matched as headers are. A record may lack some, so new ones may come late."""
    keys: dict[str, None] = {}

    def batch(records: list[tuple[str, Record]]) -> tuple[dict[str, int], Batch]:
        for _, record in records:
            keys.update(dict.fromkeys(record))
        limits.check(f"keys in {name}", len(keys), COLUMNS)
        known = list(keys)
        roles = headers.by_name(name, known, kind, options.columns)
        wanted = [known[at] for at in roles.values()]
        rows = [(place, [record.get(key) for key in wanted]) for place, record in records]
        return roles, _as_batch(name, list(roles), rows)

    batches = map(batch, filter(None, _records(name, blocks)))
    roles, first = next(batches)
    return Table(name, roles, list(keys), chain([first], (one for _, one in batches)))


def _records(name: str, blocks: Iterator[Block]) -> Iterator[list[tuple[str, Record]]]:
    first = next(blocks)
    if not first.text.lstrip().startswith("["):
        for block in chain([first], blocks):
            yield [
                (f"line {n}", parse_object(f"{name}, line {n}", text)) for n, text in lines(block)
            ]
        return
    text = first.text
    for block in blocks:
        text += block.text
        limits.check(f"characters in the JSON array in {name}", len(text), ARRAY_CHARACTERS)
    try:
        array = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not whole JSON ({error}). Is it truncated?") from None
    if not all(isinstance(record, dict) for record in array):
        raise InputError(f"{name}: the JSON array must hold only objects.")
    yield [(f"record {n}", record) for n, record in enumerate(array, 1)]


def parse_object(place: str, text: str) -> Record:
    try:
        record = json.loads(text)
    except ValueError, RecursionError:
        record = None
    if not isinstance(record, dict):
        raise not_whole(place, text)
    return record


def not_whole(place: str, text: str) -> InputError:
    return InputError(
        f"{place}: {quoted(text)} is not a whole JSON object on one line. Is the file truncated?"
    )


def lines(block: Block) -> Iterator[Block]:
    """The lines that are not blank."""
    numbered = enumerate(map(str.strip, block.text.split("\n")), block.line)
    return (Block(line, text) for line, text in numbered if text)


def as_table(name: str, roles: Sequence[str], blocks: Iterable[Sequence[Row]]) -> Table:
    batches = (_as_batch(name, roles, rows) for rows in blocks if rows)
    return Table(name, {role: column for column, role in enumerate(roles)}, list(roles), batches)


def _as_batch(name: str, roles: Iterable[str], rows: Sequence[Row]) -> Batch:
    places, cells = zip(*rows, strict=True)
    place = partial(_place, name, places)
    columns = zip(roles, zip(*cells, strict=True), strict=True)
    return Batch({role: from_values(values, role, place) for role, values in columns}, place)


def _place(name: str, places: Sequence[str], row: int) -> str:
    return f"{name}, {places[row]}"
