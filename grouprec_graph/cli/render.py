"""Results on stdout, as tables, JSON or CSV."""

import csv
import io
import json
import os
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any

import typer

from grouprec_graph.cli import table
from grouprec_graph.cli.shared import Format
from grouprec_graph.safe_text import csv_cell, visible
from grouprec_graph.sections import Section

if TYPE_CHECKING:
    from grouprec_graph.results import Change

PIPED_WIDTH = 200


def show(
    form: Format,
    data: Any,
    sections: Sequence[Section],
    rows: Sequence[Sequence[Any]] | None = None,
) -> None:
    """`data` is the JSON and `sections` the tables. The CSV is `rows`, else each section's."""
    if form == Format.json:
        print(json.dumps(data, indent=2))
    elif form == Format.table:
        tables(sections)
    elif rows is not None:
        write_csv(rows)
    else:
        for at, section in enumerate(one for one in sections if one.rows):
            write_csv([*[[]] * bool(at), section.columns, *section.rows])


def write_csv(rows: Iterable[Sequence[Any]]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(csv_cell, row) for row in rows)
    sys.stdout.write(text.getvalue())


def number(value: float) -> str:
    """Three significant digits, without exponents.

    >>> number(1234.5), number(3.14159), number(0.0123456), number(0.0)
    ('1,234', '3.14', '0.0123', '0')
    """
    if abs(value) >= 100 or abs(value) < 5e-7:
        return f"{value + 0:,.0f}".replace("-0", "0")
    return f"{value:.6f}" if abs(value) < 1e-4 else f"{value:#.3g}".rstrip(".")


def _cell(value: object) -> str:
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


def tables(sections: Iterable[Section]) -> None:
    terminal = sys.stdout.isatty()
    room = shutil.get_terminal_size().columns if terminal else PIPED_WIDTH
    bold = partial(typer.style, bold=True) if terminal and os.getenv("TERM") != "dumb" else str
    rule = "─" if sys.stdout.encoding.lower().startswith("utf") else "-"
    for at, section in enumerate(sections):
        lines = [""] * bool(at)
        if section.title:
            lines += map(bold, _wrapped(section.title, room))
        if section.rows:
            left = [
                any(map(isinstance, cells, repeat(str)))
                for cells in zip(*section.rows, strict=True)
            ]
            cells = [
                [*map(visible, section.columns)],
                *([*map(_cell, row)] for row in section.rows),
            ]
            heading, *rest = table.lines(cells, left, room, rule)
            lines += *map(bold, heading), *chain.from_iterable(rest)
        if section.note:
            lines += _wrapped(section.note, min(room, 100))
        if lines:
            typer.echo("\n".join(lines), sys.stdout)


def changed(change: "Change", form: Format) -> None:
    """Every write says which server and dataset it changed."""
    where = f'Dataset "{change.dataset}" at {change.server}'
    if form == Format.table:
        print(visible(f"{change.message} {where}."))
    else:
        record(change.to_dict(), form)


def record(data: dict[str, Any], form: Format) -> None:
    """One flat result."""
    cells = {name: _flat(value) for name, value in data.items()}
    if form == Format.table:
        for name, value in cells.items():
            print(f"{name:<{max(map(len, cells)) + 2}}{_cell(value)}")
    else:
        show(form, data, [], [list(cells), list(cells.values())])


def _flat(value: Any) -> Any:
    return " to ".join(f"{end:g}" for end in value) if isinstance(value, list) else value
