"""What the command says on stderr: notes, progress bars and questions."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from grouprec_graph.cli.flags import with_flags
from grouprec_graph.core.errors import GroupRecError, quoted
from grouprec_graph.core.progress import Progress
from grouprec_graph.core.safe_text import visible

if TYPE_CHECKING:
    from grouprec_graph import Recommender
    from grouprec_graph.core.tables import Report

QUIET_SECONDS = 5  # between lines of progress, where stderr is no terminal


def note(text: str) -> None:
    print(visible(with_flags(text)), file=sys.stderr)


class Bars(Progress):
    def note(self, text: str) -> None:
        note(text)

    @contextmanager
    def task(self, label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        if not sys.stderr.isatty():
            yield _lines(label, total)
            return
        from rich import progress
        from rich.console import Console

        columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
        with progress.Progress(
            *columns,
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        ) as bar:
            task = bar.add_task(visible(label), total=total)
            yield lambda done: bar.advance(task, done)


def _lines(label: str, total: int | None) -> Callable[[int], None]:
    done, last = 0, time.monotonic()

    def advance(more: int) -> None:
        nonlocal done, last
        done += more
        if total and time.monotonic() - last > QUIET_SECONDS:
            note(f"{label}: {min(done / total, 1):.0%}")
            last = time.monotonic()

    return advance


def show_report(report: Report, brief: bool = False) -> None:
    """What was read, merged, dropped and assumed. `brief` leaves out what was merely read."""
    counts = [
        f"{what}: {count:,}"
        for what, count in report.counts.items()
        if not (brief and "read" in what)
    ]
    for line in (*report.notes, *(["; ".join(counts)] if counts else [])):
        note(line)


def show_cypher(statement: str, parameters: dict[str, Any]) -> None:
    """In the form that cypher-shell and Neo4j Browser take."""
    print(f":param {_literal(parameters)}\n{statement.rstrip()};\n", file=sys.stderr)


def _literal(value: object) -> str:
    """JSON, but for the keys of a map, which Cypher takes without quotes.

    >>> print(_literal({"rows": [{"id": "a", "profile": b"123"}]}))
    {rows: [{id: "a", profile: "<3 bytes>"}]}
    """
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key}: {_literal(part)}' for key, part in value.items())}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    return json.dumps(f"<{len(value)} bytes>" if isinstance(value, bytes) else value)


def confirm(action: str, yes: bool) -> None:
    """Go on only with --yes, or a yes typed at a terminal."""
    if yes:
        return
    if not sys.stdin.isatty():
        raise GroupRecError(f"This would {action}. Add --yes to go ahead.")
    import typer

    if not typer.confirm(visible(f"This will {action}. Go ahead?"), err=True):
        raise GroupRecError("Nothing was changed.")


def meant(recommender: Recommender, item: str) -> str:
    """Someone who types 300 may mean the film of that name. A script means the id."""
    if item.isdecimal() and sys.stdin.isatty() and sys.stdout.isatty():
        import typer

        from grouprec_graph.core.matching import names_in

        for one in recommender.search(item).items:
            if one.item != item and one.title and names_in(one.title)[0] == item:
                question = f"Do you mean {quoted(one.title)}? If not, {item} is read as an id."
                if typer.confirm(visible(question), default=True, err=True):
                    return one.item
    return item
