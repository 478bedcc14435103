"""Results on stdout, as tables, JSON or CSV."""

import json
import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import typer

from grouprec_graph.cli import text
from grouprec_graph.cli.shared import Format
from grouprec_graph.core.safe_text import visible
from grouprec_graph.core.sections import Section

if TYPE_CHECKING:
    from grouprec_graph.results import Change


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
    sys.stdout.write(text.as_csv(rows))


def screen() -> text.Screen:
    if not sys.stdout.isatty():
        return (
            text.Screen(shutil.get_terminal_size().columns)
            if "COLUMNS" in os.environ
            else text.Screen()
        )
    bold = "{}" if os.getenv("TERM") == "dumb" else typer.style("{}", bold=True)
    rule = "─" if sys.stdout.encoding.lower().startswith("utf") else "-"
    return text.Screen(shutil.get_terminal_size().columns, bold, rule)


def tables(sections: Iterable[Section]) -> None:
    typer.echo(
        "".join(f"{line}\n" for line in text.lines(sections, screen())), sys.stdout, nl=False
    )


def changed(change: Change, form: Format) -> None:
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
            print(f"{name:<{max(map(len, cells)) + 2}}{text.cell(value)}")
    else:
        show(form, data, [], [list(cells), list(cells.values())])


def _flat(value: Any) -> Any:
    return " to ".join(f"{end:g}" for end in value) if isinstance(value, list) else value
