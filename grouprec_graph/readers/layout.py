"""Recognizes a text table's layout from its first lines: header and columns."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from grouprec_graph.core import limits
from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.readers import grids, headers
from grouprec_graph.readers.cells import MISSING, VERDICT
from grouprec_graph.readers.dialects import (
    NUMBER,
    Dialect,
    Row,
    dialect_of,
    is_data,
    is_small,
    rows_of,
)
from grouprec_graph.readers.headers import Kind

SAMPLE_LINES = 200
HEADER_ROWS = 30  # how far down a header may be
COLUMNS = 2_000


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    width: int
    roles: dict[str, int]
    header: list[str] | None
    first_line: int  # of the header, or of the data where there is none; from 0
    data_line: int
    grid: grids.Grid | None = None


def recognize(
    name: str,
    text: str,
    kind: Kind,
    named: Mapping[str, str],
    across: str | None = None,
    delimiter: str | None = None,
) -> Layout:
    """The layout of the table that starts with this text. `across`: a grid's headers' role."""
    if re.match(r"(?i)\s*<(!doctype|html|\?xml)", text):
        raise InputError(f"{name} is a web page or XML, not a table. Was the download complete?")
    sample = "\n".join(text.split("\n", SAMPLE_LINES)[:SAMPLE_LINES])
    dialect = Dialect(delimiter) if delimiter else dialect_of(sample)
    rows = rows_of(sample, dialect)
    if not rows:
        raise InputError(f"{name} is empty.")
    if (
        dialect.delimiter == " "
        and len(rows[0].cells) == 1
        and _known_header(rows[:1], kind, named) == 0
    ):
        dialect, rows = (
            Dialect(","),
            rows_of(sample, Dialect(",")),
        )  # one column, of ids with spaces
    limits.check(f"columns in {name}", max(len(row.cells) for row in rows), COLUMNS)
    if across:
        top = _grid_header(rows)
        place = f"{name}, line {top.line + 1}"
        if grids.named_key(top.cells, across, named) is None and _is_grid_row(top):
            raise InputError(
                f"{place}: this looks like ratings. Add a header that names each {across}, "
                f'with "{grids.down(across)}" over the first column.'
            )
        grid = grids.recognize(place, top.cells, across, named)
        return Layout(dialect, len(top.cells), grid.roles, top.cells, top.line, top.end, grid)
    index = _known_header(rows, kind, named)
    if index is None:
        index = _first_of_table(rows)
        first, rest = rows[index], rows[index + 1 :]
        if headers.numbered(kind, named) or not _is_header(first, rest, kind):
            width = _data_width(rows[index:], kind)
            if kind is headers.ITEMS and dialect.delimiter == " " and width > 2:
                raise InputError(
                    f"{name}: cannot tell where each title ends. Use commas, or add a header."
                )
            roles = headers.by_position(name, width, kind, named)
            if kind.has_number:
                _check_headerless(name, kind, rows[:index], rows[index:], roles)
            return Layout(dialect, width, roles, None, first.line, first.line)
    header = rows[index]
    roles = headers.by_name(f"{name}, line {header.line + 1}", header.cells, kind, named)
    width = max(len(header.filled), min(len(header.cells), _usual_width(rows[index + 1 :])))
    return Layout(dialect, width, roles, header.cells[:width], header.line, header.end)


def _is_grid_row(row: Row) -> bool:
    """Whether a grid's first row holds ratings. Headers may be numbers too, but differ and rise."""
    corner, *rest = row.cells
    given = [cell for cell in rest if not re.fullmatch(MISSING, cell)]
    if not corner or not given or not all(is_small(cell) for cell in given):
        return False
    numbers = [float(cell.replace(",", ".")) for cell in given]
    rises = len(given) == len(row.filled) - 1 and all(a < b for a, b in pairwise(numbers))
    return bool(NUMBER.fullmatch(corner)) or not rises


def _check_headerless(
    name: str, kind: Kind, above: list[Row], rows: list[Row], roles: dict[str, int]
) -> None:
    """Refuse a row that would pass for a title, and ratings that would pass for ids."""
    for row in above[-1:]:
        parts = re.split(r"[\s,;|]+", " ".join(row.filled))
        is_row = is_data(parts) or all(headers.is_known(part, kind) for part in parts)
        if len(parts) == len(rows[0].filled) and is_row and parts[0] not in "#%":
            raise InputError(
                f"{name}, line {row.line + 1}: {quoted(' '.join(row.filled))} is separated "
                "differently from the rows below it. Use one delimiter."
            )
    is_unique = len({row.cells[0] for row in rows}) == len(rows) > 3
    is_rated = all(re.fullmatch(r"(10|\d)([.,]\d)?", row.cells[-1]) for row in rows)
    if roles == {"user": 0, "item": 1} and is_unique and is_rated:
        raise InputError(
            f"{name} has no header, and looks like one person's ratings. "
            'Add one: "item,rating", or else "user,item".'
        )


def _usual_width(rows: list[Row]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0] if rows else 0


def _data_width(rows: list[Row], kind: Kind) -> int:
    """The width of a table with no header. An empty column counts only where ratings would be."""
    usual = max(len(rows[0].filled), _usual_width(rows))
    return min(usual, max(3 * kind.has_number, *(len(row.filled) for row in rows)))


def _known_header(rows: list[Row], kind: Kind, named: Mapping[str, str]) -> int | None:
    """The row above the data that names the most roles, the required ones among them.

    One person's ratings need no user.
    """
    names = {
        role: name for role, name in named.items() if role not in headers.numbered(kind, named)
    }
    width, best, most = _usual_width(rows), None, 0
    for index, row in enumerate(rows[:HEADER_ROWS]):
        found = headers.candidates(row.cells, kind, names)
        has_number = len(row.cells) > 2 and bool(NUMBER.fullmatch(row.cells[2]))
        if len(row.filled) == width and has_number and len(found) < 3:
            break
        # One known word, such as an item called "film", does not make a header far down.
        is_enough = len(found) > 1 or index == _first_of_table(rows)
        has_roles = found.keys() >= set(kind.required) or found.keys() >= {"item", "rating"}
        is_complete = has_roles and not _is_like_ids(row, rows)
        if is_enough and is_complete and len(found) > most:
            best, most = index, len(found)
    return best


def _first_of_table(rows: list[Row]) -> int:
    """The first row below any title: comments, lone cells, or a paragraph of another width."""
    width, top = _usual_width(rows), rows[:HEADER_ROWS]
    start = 0
    for index, (row, below) in enumerate(pairwise(top)):
        if len(row.cells) == width:
            break
        if below.line > row.end:
            start = index + 1
    for index, row in enumerate(top[start:], start):
        mark = row.cells[0]
        is_comment = mark in ("#", "%") or (mark.startswith(("#", "%")) and len(row.cells) != width)
        if not is_comment and (len(row.filled) > 1 or width == 1):
            return index
    return 0


def _grid_header(rows: list[Row]) -> Row:
    """The table's first row, unless a longer one near it starts with a word such as "Film".

    A row that starts "#, Film" is the header too, and no comment.
    """
    first = _first_of_table(rows)
    for row in rows[: first + 2]:
        is_longer = len(row.filled) > len(rows[first].filled)
        if is_longer and headers.is_known(row.cells[0], headers.RATINGS):
            return row
        if row.cells[0] == "#" and any(
            headers.is_known(cell, headers.RATINGS) for cell in row.cells[1:2]
        ):
            return row
    return rows[first]


def _is_like_ids(row: Row, rows: list[Row]) -> bool:
    """Whether a row such as "user1,user2" is data, as "user3" in another row shows."""
    stems = {cell[:-1] for cell in row.filled}
    if len(row.filled) != 2 or len(stems) != 1 or not (stem := stems.pop()):
        return False
    return any(other.cells[0].startswith(stem) for other in rows if other.cells != row.cells)


def _is_header(first: Row, rest: list[Row], kind: Kind) -> bool:
    """Whether a first row that we cannot match to the roles is a header all the same."""
    if any(NUMBER.fullmatch(cell) for cell in first.cells) or _is_like_ids(first, rest):
        return False
    if kind.has_number and len(first.filled) > 2:
        third = first.cells[2].lower()
        is_verdict = re.fullmatch(VERDICT, third) and not headers.is_known(first.cells[0], kind)
        return not is_verdict and third not in ("", "inf", "nan", "na", "n/a", "null")
    if any(headers.is_known(cell, kind) for cell in first.cells):
        return True
    columns = zip(first.cells, *(row.cells for row in rest), strict=False)
    return len(rest) > 1 and any(
        not re.search(r"\d", top) and all(NUMBER.fullmatch(cell) for cell in below)
        for top, *below in columns
    )
