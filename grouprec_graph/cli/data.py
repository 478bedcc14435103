"""The commands for whole datasets."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from grouprec_graph.cli import render
from grouprec_graph.cli.load import confirm_replace
from grouprec_graph.cli.render import changed
from grouprec_graph.cli.shared import Bounds, Format, FormatOption, Stored, Yes, option
from grouprec_graph.cli.terminal import confirm
from grouprec_graph.core.errors import quoted
from grouprec_graph.core.safe_text import visible
from grouprec_graph.core.sections import Section

Folder = Annotated[Path, Argument(metavar="DIR")]


def create(
    scale: Annotated[
        tuple[float, float], option(metavar="LOW HIGH", help="The rating scale. 1 1 is for likes.")
    ],
    dataset: Annotated[
        str, Option(metavar="NAME", envvar="GROUPREC_GRAPH_DATASET", help="Its name.")
    ] = "default",
    form: FormatOption = Format.table,
) -> None:
    """Start a dataset with no data."""
    with Stored().database() as database:
        changed(database.create(dataset, scale), form)


def datasets(form: FormatOption = Format.table) -> None:
    """List the stored datasets."""
    with Stored().database() as database:
        found = [one.to_dict() for one in database.datasets()]
    columns = ["name", "format", "revision", "users", "items", "ratings", "trust"]
    rows = [[one[name] for name in columns] for one in found]
    section = Section(
        "", [name.capitalize() for name in columns], rows, "" if rows else "No datasets."
    )
    render.show(form, found, [section], [columns, *rows])


def export(stored: Stored, folder: Folder, form: FormatOption = Format.table) -> None:
    """Write a whole dataset to a new or empty folder."""
    with stored.connect() as recommender:
        recommender.export(folder)
    name, server = recommender.dataset, recommender.server
    if form == Format.table:
        print(visible(f'Exported dataset "{name}" at {server} to {folder}.'))
    else:
        render.record({"server": server, "dataset": name, "folder": str(folder)}, form)


def restore(
    folder: Folder,
    dataset: Annotated[str | None, option(metavar="NAME", help="Default: the name it had.")] = None,
    replace: Annotated[bool, Option("--replace", help="Replace a dataset that exists.")] = False,
    yes: Yes = False,
    form: FormatOption = Format.table,
) -> None:
    """Store a dataset from an export."""
    if replace:
        name = "the same as the export's" if dataset is None else quoted(dataset)
        confirm_replace(f"all that any dataset called {name} holds", yes)
    with Stored().database() as database:
        changed(database.restore(folder, dataset, replace=replace, yes=yes), form)


def sync(
    stored: Stored,
    scale: Annotated[Bounds, option(metavar="LOW HIGH", help="A new rating scale.")] = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Go on if most of the data would go.")] = False,
    form: FormatOption = Format.table,
) -> None:
    """Run the queries of `load neo4j` again, and apply what has changed."""
    with stored.connect() as recommender:
        changed(recommender.sync(scale=scale, yes=yes), form)


def verify(stored: Stored, form: FormatOption = Format.table) -> None:
    """Check the stored figures against the edges. It fails if they disagree."""
    with stored.connect() as recommender:
        found = recommender.verify()
    where = f'dataset "{found.dataset}" at {found.server}'
    said = f"The figures of {where} agree with its edges."
    if not found.ok:
        said = (
            f"Problems in {where}: {found.count:,}. Correct or delete any edge that is named, "
            "and then run `grouprec-graph refresh`."
        )
    rows: list[list[Any]] = [[problem] for problem in found.problems]
    render.show(form, found.to_dict(), [Section("", ["Problem"], rows, said)], [["problem"], *rows])
    raise Exit(0 if found.ok else 1)


def refresh(
    stored: Stored,
    scale: Annotated[Bounds, option(metavar="LOW HIGH", help="A new rating scale.")] = None,
    form: FormatOption = Format.table,
) -> None:
    """Rebuild the figures from the edges, learn from reviews anew, or change the scale."""
    with stored.connect() as recommender:
        changed(recommender.refresh(scale=scale), form)


def drop(stored: Stored, yes: Yes = False, form: FormatOption = Format.table) -> None:
    """Delete a dataset."""
    with stored.database() as database:
        recommender = database.open(stored.dataset)
        name, ratings = recommender.dataset or "", recommender.stats().ratings
        held = f"{ratings:,} ratings, and any trust, groups and evenings"
        confirm(f"delete dataset {quoted(name)} ({held}) at {recommender.server}", yes)
        changed(database.drop(name), form)
