"""How the cells of a text table are separated, as told from its first lines."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import dropwhile
from typing import NamedTuple

from grouprec_graph.core.ids import PADDING
from grouprec_graph.readers.scales import WIDEST

NUMBER = re.compile(r"[+-]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][+-]?[0-9]+)?")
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


class Row(NamedTuple):
    line: int
    end: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        """The cells up to the last that is not empty."""
        return list(dropwhile(lambda cell: not cell, reversed(self.cells)))[::-1]


def dialect_of(sample: str) -> Dialect:
    """The delimiter that splits the rows most evenly. Bars and spaces also occur within cells,
    so they count only where they do better than the others."""

    def evenness(delimiter: str) -> tuple[int, int]:
        rows = split[delimiter]
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        if not widths or (2 * widths.total() < len(rows) and len(rows[-1].cells) == 1):
            return 0, 0
        return max((100 * count // len(rows), width) for width, count in widths.items())

    split = {d: rows_of(sample, Dialect(d)) for d in ("::", "\t", ";", ",", "|", " ")}
    best = max(("::", "\t", ";", ","), key=evenness)
    even, width = evenness(best)
    only_decimal_commas = re.fullmatch(
        r"(\s*[^\s,]+ +[^\s,]+ +\d+(,\d+)?(?!\S) *(\n|$))+\s*", sample
    )
    # Rows that were typed into a file of tabs may have spaces.
    both = zip(split[" "], split[best], strict=False)
    typed = [is_data(spaced.cells) for spaced, row in both if len(row.cells) != width]
    is_mixed = best == "\t" and evenness(" ")[0] == 100 and (even < 50 or {*typed} == {True})
    # A row starts with an id, so in a tie the first delimiter is the true one.
    bar_is_first = 2 * sum("|" in row.cells[0] for row in split[best]) > len(split[best])
    if evenness("|")[0] >= max(even, 1) and bar_is_first:
        best = "|"
    elif not width or (best == "," and only_decimal_commas) or is_mixed:
        best = next((d for d in "| " if evenness(d)[1]), ",")
    padded = any(f'{best} "' in line and line.count(f'{best}"') == 0 for line in sample.split("\n"))
    return Dialect(best, padded and best in ",;\t")


def rows_of(sample: str, dialect: Dialect) -> list[Row]:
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
            row = Row(line, reader.line_num, [cell.strip(PADDING) for cell in cells])
            rows += [row] if any(row.cells) else []
            line = reader.line_num
    except csv.Error:
        pass  # A huge cell ends the sample. The parser reports it if it is wrong.
    return rows


def is_small(cell: str) -> bool:
    """Whether the cell could be a rating."""
    return bool(NUMBER.fullmatch(cell)) and abs(float(cell.replace(",", "."))) <= WIDEST


def is_data(cells: list[str]) -> bool:
    """Whether these look like two ids and a number, or two numbered ids."""
    return is_small(cells[2]) if len(cells) > 2 else len(cells) == 2 and "".join(cells).isdecimal()
