"""The commands that ask."""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from grouprec_graph.cli import render
from grouprec_graph.cli.shared import (
    Format,
    FormatOption,
    Item,
    Listing,
    Scoring,
    Source,
    Users,
    option,
)
from grouprec_graph.cli.terminal import Bars, note
from grouprec_graph.core.errors import InputError
from grouprec_graph.core.sections import Section

if TYPE_CHECKING:
    from grouprec_graph.results import Recommendation, Result

MOST_NOTES = 10
Groups = Annotated[
    list[Path] | None,
    option(metavar="FILE", help="group,user: with --ratings, where --group looks."),
]


def notes(lines: list[str]) -> None:
    for line in lines[:MOST_NOTES]:
        note(line)
    if len(lines) > MOST_NOTES:
        note(f"And {len(lines) - MOST_NOTES} more notes, which --format json shows.")


def _rows(results: Iterable[Result], *columns: str) -> list[list[Any]]:
    return [list(columns), *([getattr(one, name) for name in columns] for one in results)]


def recommend(
    listing: Listing,
    source: Source,
    users: Users = None,
    groups: Annotated[
        list[Path] | None,
        option(metavar="FILE", help="group,user: make a list for each group in it."),
    ] = None,
    workers: Annotated[
        int | None, option(metavar="N", help="Processes for --groups. Default: all cores.")
    ] = None,
    scheduler: Annotated[
        str | None, option(metavar="ADDRESS", help="Run --groups on this Dask scheduler.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """List the best items for a group, with reasons."""
    if groups and listing.group is None:
        if users or listing.absent:
            raise InputError("--groups makes a list for each group in the file, so name no users.")
        return _recommend_all(groups, listing, source, form, workers=workers, scheduler=scheduler)
    if workers or scheduler:
        raise InputError("--workers and --scheduler go with --groups.")
    from grouprec_graph.cli import lists, views

    with source.open(_with_files(groups, source)) as recommender:
        answer = recommender.recommend(users or (), **listing.keywords())
    render.show(
        form, answer.to_dict(), views.recommendation(answer), [lists.COLUMNS, *lists.rows(answer)]
    )
    return notes(answer.notes)


def _with_files(groups: list[Path] | None, source: Source) -> list[Path] | None:
    if groups and not source.ratings:
        raise InputError(
            "--group finds stored groups by itself. --groups is for use with --ratings."
        )
    return groups


def _recommend_all(
    file: list[Path], listing: Listing, source: Source, form: Format, **where: Any
) -> None:
    """Each list is printed as soon as it is made. The JSON is an array, one group a line."""
    from grouprec_graph.cli import lists
    from grouprec_graph.readers import read_groups

    convert: Callable[[Recommendation], str] = partial(lists.as_table, render.screen())
    first = between = last = ""
    if form == Format.csv:
        convert, first = lists.as_csv, ",".join(lists.COLUMNS) + "\n"
        where["reasons"] = False
    elif form == Format.json:
        convert, first, between, last = lists.as_json, "[", ",\n ", "]\n"
    groups = read_groups(file, source.options())
    with source.open(file) as recommender, Bars().task("Recommending", len(groups)) as advance:
        texts = recommender.recommend_groups(groups, convert=convert, **where, **listing.keywords())
        for at, text in enumerate(texts):
            sys.stdout.write((between if at else first) + text)
            advance(1)
        sys.stdout.write(last)


def predict(
    scoring: Scoring,
    source: Source,
    item: Annotated[list[str], option(metavar="ITEM", help="An id or title. Repeat for more.")],
    users: Users = None,
    groups: Groups = None,
    form: FormatOption = Format.table,
) -> None:
    """Predict a group's rating of some items."""
    from grouprec_graph.cli import views

    with source.open(_with_files(groups, source)) as recommender:
        answer = recommender.predict(users or (), item, **scoring.keywords())
    rows = _rows(answer.items, "item", "title", "rating", "disagreement")
    render.show(form, answer.to_dict(), views.prediction(answer), rows)
    notes(answer.notes)


def explain_item(
    listing: Listing,
    source: Source,
    item: Item,
    users: Users = None,
    groups: Groups = None,
    form: FormatOption = Format.table,
) -> None:
    """Say why an item is on a group's list, or why it is not."""
    from grouprec_graph.cli import views

    with source.open(_with_files(groups, source)) as recommender:
        answer = recommender.explain_item(item, users or (), **listing.keywords())
    rows = _rows(answer.terms, "kind", "user", "member", "contribution", "rating", "weight")
    render.show(form, answer.to_dict(), views.item(answer), rows)
    notes(answer.notes)


def explain_neighbor(
    listing: Listing,
    source: Source,
    neighbor: Annotated[str, Argument(metavar="NEIGHBOR", help="The person to explain.")],
    users: Users = None,
    item: Annotated[str | None, option(metavar="ITEM", help="For this item alone.")] = None,
    groups: Groups = None,
    form: FormatOption = Format.table,
) -> None:
    """Say why a person was chosen as a group's neighbor, or why they were not."""
    from grouprec_graph.cli import views

    with source.open(_with_files(groups, source)) as recommender:
        answer = recommender.explain_neighbor(
            neighbor, users or (), item=item, **listing.keywords()
        )
    columns = "member", "chosen", "rank", "similarity", "correlation", "trusts", "trusted_by"
    render.show(form, answer.to_dict(), views.neighbor(answer), _rows(answer.links, *columns))
    notes(answer.notes)


def search(
    source: Source,
    text: Annotated[list[str], Argument(metavar="TEXT", help="Words of a title.")],
    n: Annotated[int, Option("-n", metavar="N", help="The most matches to show.")] = 10,
    form: FormatOption = Format.table,
) -> None:
    """Find items by title."""
    with source.open() as recommender:
        found = recommender.search(" ".join(text), n)
    rows = _rows(found.items, "item", "title", "ratings", "mean")
    columns, nothing = ["Item", "Title", "Ratings", "Mean"], "" if found.items else "No match."
    render.show(form, found.to_dict(), [Section("", columns, rows[1:], nothing)], rows)


def similar(
    source: Source,
    item: Item,
    n: Annotated[int, Option("-n", metavar="N", help="The length of the list.")] = 10,
    form: FormatOption = Format.table,
) -> None:
    """List the items that are most like one item, with reasons."""
    from grouprec_graph.cli import views

    with source.open() as recommender:
        found = recommender.similar(item, n)
    rows = _rows(found.items, "rank", "item", "title", "score", "reason")
    render.show(form, found.to_dict(), views.related(found), rows)


def stats(source: Source, form: FormatOption = Format.table) -> None:
    """Count a dataset's users, items, ratings and trust edges."""
    with source.open() as recommender:
        render.record(recommender.stats().to_dict(), form)
