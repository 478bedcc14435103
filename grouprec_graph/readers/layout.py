"""Recognizes a text table's layout from its first lines: delimiter, header and columns."""

import csv
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import dropwhile, pairwise
from typing import NamedTuple

from grouprec_graph.core import limits
from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.ids import PADDING
from grouprec_graph.readers import grids, headers
from grouprec_graph.readers.cells import MISSING, VERDICT
from grouprec_graph.readers.headers import Kind
from grouprec_graph.readers.scales import WIDEST

SAMPLE_LINES = 200
HEADER_ROWS = 30  # how far down a header may be
COLUMNS = 2_000

_NUMBER = re.compile(r"[+-]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][+-]?[0-9]+)?")
_QUOTED = r'("[^"]*")'


@dataclass(frozen=True)
class Dialect:
    """How cells are separated. `plain` rewrites the forms that a CSV parser does not take."""

    delimiter: str
    padded: bool = False  # spaces may come between a delimiter and an opening quote

    @property
    def separator(self) -> str:
        """The single character between the cells of `plain` text."""
        return "\x1f" if self.delimiter == "::" else self.delimiter

    @property
    def has_quoting(self) -> bool:
        return self.delimiter != "::"

    def plain(self, text: str) -> str:
        if self.delimiter == "::":
            return text.replace("::", self.separator)
        if self.delimiter == " ":
            if text.startswith(" ") or any(gap in text for gap in ("  ", "\t", " \n", "\n ")):
                text = re.sub(_QUOTED + r"|[ \t]+", lambda match: match[1] or " ", text)
                return re.sub(r"(?m)^ | $", "", text)
        elif self.padded:
            return re.sub(rf"{_QUOTED}|(?<![^{self.delimiter}\n]) +", r"\1", text)
        return text


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    width: int
    roles: dict[str, int]
    header: list[str] | None
    first_line: int  # of the header, or of the data where there is none; from 0
    data_line: int
    grid: grids.Grid | None = None


class _Row(NamedTuple):
    line: int
    end: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        """The cells up to the last that is not empty."""
        return list(dropwhile(lambda cell: not cell, reversed(self.cells)))[::-1]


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
    dialect = Dialect(delimiter) if delimiter else _dialect(sample)
    rows = _rows(sample, dialect)
    if not rows:
        raise InputError(f"{name} is empty.")
    if (
        dialect.delimiter == " "
        and len(rows[0].cells) == 1
        and _known_header(rows[:1], kind, named) == 0
    ):
        dialect, rows = Dialect(","), _rows(sample, Dialect(","))  # one column, of ids with spaces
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
                _check_headerless(name, rows[:index], rows[index:], roles)
            return Layout(dialect, width, roles, None, first.line, first.line)
    header = rows[index]
    roles = headers.by_name(f"{name}, line {header.line + 1}", header.cells, kind, named)
    width = max(len(header.filled), min(len(header.cells), _usual_width(rows[index + 1 :])))
    return Layout(dialect, width, roles, header.cells[:width], header.line, header.end)


def _dialect(sample: str) -> Dialect:
    """The delimiter that splits the rows most evenly. Bars and spaces also occur within cells,
    so they count only where they do better than the others."""

    def evenness(delimiter: str) -> tuple[int, int]:
        rows = split[delimiter]
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        if not widths or (2 * widths.total() < len(rows) and len(rows[-1].cells) == 1):
            return 0, 0
        return max((100 * count // len(rows), width) for width, count in widths.items())

    split = {d: _rows(sample, Dialect(d)) for d in ("::", "\t", ";", ",", "|", " ")}
    best = max(("::", "\t", ";", ","), key=evenness)
    only_decimal_commas = re.fullmatch(
        r"(\s*[^\s,]+ +[^\s,]+ +\d+(,\d+)?(?!\S) *(\n|$))+\s*", sample
    )
    # Rows that were typed into a file of tabs may have spaces.
    (even, width), spaced = evenness(best), split[" "]
    odd = [
        row for row, tabbed in zip(spaced, split[best], strict=False) if len(tabbed.cells) != width
    ]
    mixed_spaces = best == "\t" and evenness(" ")[0] == 100
    mixed_spaces &= even < 50 or (bool(odd) and all(_is_data(row.cells) for row in odd))
    # A row starts with an id, so in a tie the first delimiter is the true one.
    bar_is_first = 2 * sum("|" in row.cells[0] for row in split[best]) > len(split[best])
    if evenness("|")[0] >= max(even, 1) and bar_is_first:
        best = "|"
    elif not width or (best == "," and only_decimal_commas) or mixed_spaces:
        best = next((d for d in "| " if evenness(d)[1]), ",")
    padded = any(f'{best} "' in line and line.count(f'{best}"') == 0 for line in sample.split("\n"))
    return Dialect(best, padded and best in ",;\t")


def _rows(sample: str, dialect: Dialect) -> list[_Row]:
    """The rows that are not blank."""
    reader = csv.reader(
        (line[:50_000] + "\n" for line in dialect.plain(sample).split("\n")),
        delimiter=dialect.separator,
        quoting=csv.QUOTE_MINIMAL if dialect.has_quoting else csv.QUOTE_NONE,
        skipinitialspace=dialect.delimiter != " ",
    )
    rows, line = [], 0
    try:
        for cells in reader:
            row = _Row(line, reader.line_num, [cell.strip(PADDING) for cell in cells])
            rows += [row] if any(row.cells) else []
            line = reader.line_num
    except csv.Error:
        pass  # A huge cell ends the sample. The parser reports it if it is wrong.
    return rows


def _is_small(cell: str) -> bool:
    """Whether the cell could be a rating."""
    return bool(_NUMBER.fullmatch(cell)) and abs(float(cell.replace(",", "."))) <= WIDEST


def _is_data(cells: list[str]) -> bool:
    """Whether these look like two ids and a number, or two numbered ids."""
    return _is_small(cells[2]) if len(cells) > 2 else len(cells) == 2 and "".join(cells).isdecimal()


def _is_grid_row(row: _Row) -> bool:
    """Whether a grid's first row holds ratings. Headers may be numbers too, but differ and rise."""
    corner, *rest = row.cells
    given = [cell for cell in rest if not re.fullmatch(MISSING, cell)]
    if not corner or not given or not all(_is_small(cell) for cell in given):
        return False
    numbers = [float(cell.replace(",", ".")) for cell in given]
    rises = len(given) == len(row.filled) - 1 and all(a < b for a, b in pairwise(numbers))
    return bool(_NUMBER.fullmatch(corner)) or not rises


def _check_headerless(
    name: str, above: list[_Row], rows: list[_Row], roles: dict[str, int]
) -> None:
    """Refuse a row that would pass for a title, and ratings that would pass for ids."""
    for row in above[-1:]:
        parts = re.split(r"[\s,;|]+", " ".join(row.filled))
        if len(parts) == len(rows[0].filled) and _is_data(parts) and parts[0] not in "#%":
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


def _usual_width(rows: list[_Row]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0] if rows else 0


def _data_width(rows: list[_Row], kind: Kind) -> int:
    """The width of a table with no header. An empty column counts only where ratings would be."""
    usual = max(len(rows[0].filled), _usual_width(rows))
    return min(usual, max(3 * kind.has_number, *(len(row.filled) for row in rows)))


def _known_header(rows: list[_Row], kind: Kind, named: Mapping[str, str]) -> int | None:
    """The row above the data that names the most roles, the required ones among them.

    One person's ratings need no user.
    """
    names = {
        role: name for role, name in named.items() if role not in headers.numbered(kind, named)
    }
    width, best, most = _usual_width(rows), None, 0
    for index, row in enumerate(rows[:HEADER_ROWS]):
        found = headers.candidates(row.cells, kind, names)
        has_number = len(row.cells) > 2 and bool(_NUMBER.fullmatch(row.cells[2]))
        if len(row.filled) == width and has_number and len(found) < 3:
            break
        # One known word, such as an item called "film", does not make a header far down.
        is_enough = len(found) > 1 or index == _first_of_table(rows)
        has_roles = found.keys() >= set(kind.required) or found.keys() >= {"item", "rating"}
        is_complete = has_roles and not _is_like_ids(row, rows)
        if is_enough and is_complete and len(found) > most:
            best, most = index, len(found)
    return best


def _first_of_table(rows: list[_Row]) -> int:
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


def _grid_header(rows: list[_Row]) -> _Row:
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


def _is_like_ids(row: _Row, rows: list[_Row]) -> bool:
    """Whether a row such as "user1,user2" is data, as "user3" in another row shows."""
    stems = {cell[:-1] for cell in row.filled}
    if len(row.filled) != 2 or len(stems) != 1 or not (stem := stems.pop()):
        return False
    return any(other.cells[0].startswith(stem) for other in rows if other.cells != row.cells)


def _is_header(first: _Row, rest: list[_Row], kind: Kind) -> bool:
    """Whether a first row that we cannot match to the roles is a header all the same."""
    if any(_NUMBER.fullmatch(cell) for cell in first.cells) or _is_like_ids(first, rest):
        return False
    if kind.has_number and len(first.filled) > 2:
        third = first.cells[2].lower()
        is_verdict = re.fullmatch(VERDICT, third) and not headers.is_known(first.cells[0], kind)
        return not is_verdict and third not in ("", "inf", "nan", "na", "n/a", "null")
    if any(headers.is_known(cell, kind) for cell in first.cells):
        return True
    columns = zip(first.cells, *(row.cells for row in rest), strict=False)
    return len(rest) > 1 and any(
        not re.search(r"\d", top) and all(_NUMBER.fullmatch(cell) for cell in below)
        for top, *below in columns
    )
