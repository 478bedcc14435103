"""Sections and rows as text. Workers make it too, so nothing here touches stdout."""

import csv
import io
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

from grouprec_graph.cli import table
from grouprec_graph.core.safe_text import csv_cell, visible
from grouprec_graph.core.sections import Section


class Screen(NamedTuple):
    """What stdout can show. The defaults are for a pipe or a file."""

    width: int = 200
    bold: str = "{}"  # a pattern for `str.format`
    rule: str = "─"


def as_csv(rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(csv_cell, row) for row in rows)
    return text.getvalue()


def number(value: float) -> str:
    """Three significant digits, without exponents.

    >>> number(1234.5), number(3.14159), number(0.0123456), number(0.0)
    ('1,234', '3.14', '0.0123', '0')
    """
    if abs(value) >= 100 or abs(value) < 5e-7:
        return f"{value + 0:,.0f}".replace("-0", "0")
    return f"{value:.6f}" if abs(value) < 1e-4 else f"{value:#.3g}".rstrip(".")


def cell(value: object) -> str:
    if isinstance(value, str):
        return visible(value)
    if isinstance(value, float):
        return number(value)
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    return "-" if value is None else visible(str(value))


def _wrapped(text: str, room: int) -> list[str]:
    text = visible(text)
    return [text] if len(text) <= room else textwrap.wrap(text, room, break_on_hyphens=False)


def note(text: str, screen: Screen) -> list[str]:
    return _wrapped(text, min(screen.width, 100))


def lines(sections: Iterable[Section], screen: Screen) -> Iterator[str]:
    for at, section in enumerate(sections):
        if at:
            yield ""
        if section.title:
            yield from map(screen.bold.format, _wrapped(section.title, screen.width))
        if section.rows:
            columns = zip(*section.rows, strict=True)
            left = [any(map(isinstance, cells, repeat(str))) for cells in columns]
            rows = [[*map(visible, section.columns)], *([*map(cell, row)] for row in section.rows)]
            heading, *rest = table.lines(rows, left, screen.width, screen.rule)
            yield from chain(map(screen.bold.format, heading), *rest)
        if section.note:
            yield from note(section.note, screen)
