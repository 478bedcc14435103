"""The commands that get a person started, and that show what they have rated."""

import re
import sys
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, prompt

from grouprec_graph.cli import render
from grouprec_graph.cli.shared import Format, FormatOption, Source, Stored, option
from grouprec_graph.cli.terminal import note
from grouprec_graph.core.errors import quoted
from grouprec_graph.core.safe_text import visible
from grouprec_graph.core.sections import Section

if TYPE_CHECKING:
    from grouprec_graph import Recommender

MOST_TITLES = 20
_NUMBER = re.compile(r"-?[0-9]+([.,][0-9]+)?")
User = Annotated[str, Argument(metavar="USER")]


class Site(StrEnum):
    letterboxd = "letterboxd"
    imdb = "imdb"
    goodreads = "goodreads"


def import_history(
    stored: Stored,
    site: Annotated[Site, Argument(metavar="letterboxd|imdb|goodreads")],
    file: Annotated[Path, Argument(metavar="FILE", help="The export as it came, zip included.")],
    user: Annotated[str, option(metavar="NAME", help="Whose history it is.")],
    new: Annotated[bool, Option("--new", help="Create the user if they do not exist.")] = False,
    add_items: Annotated[
        bool, Option("--add-items", help="Add the titles that the catalog lacks.")
    ] = False,
    encoding: Annotated[str, option(metavar="NAME", help="Default: utf-8.")] = "utf-8",
    date_format: Annotated[
        str | None, option(metavar="PATTERN", help="If a spreadsheet has rewritten the dates.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """Add one person's ratings from Letterboxd, IMDb or Goodreads."""
    how: dict[str, Any] = {"encoding": encoding, "date_format": date_format}
    with stored.connect() as recommender:
        done = recommender.import_history(site, file, user, new=new, add_items=add_items, **how)
    if form == Format.json:
        return render.show(form, done.to_dict(), [])
    if form == Format.csv:
        render.write_csv([["unmatched"], *([title] for title in done.unmatched)])
        note(done.message)
    else:
        render.changed(done, form)
    if missing := len(done.unmatched):
        more = f" and {missing - MOST_TITLES:,} more (see --format csv)" * (missing > MOST_TITLES)
        titles = ", ".join(map(quoted, done.unmatched[:MOST_TITLES]))
        note(f"Matched {done.matched:,} of {done.matched + missing:,}. Unmatched: {titles}{more}.")
    if added := len(done.new_items):
        note(f"{'All' if added == missing else f'{added:,}'} of those are now in the catalog.")
    for line in done.notes[:MOST_TITLES]:
        note(line)
    return None


def add_user(stored: Stored, user: User, form: FormatOption = Format.table) -> None:
    """Add a user who has no ratings yet."""
    with stored.connect() as recommender:
        render.changed(recommender.add_user(user), form)


def _day(at: int | None) -> str | None:
    if at is None:
        return None
    return (datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=at)).date().isoformat()


def ratings(source: Source, user: User, form: FormatOption = Format.table) -> None:
    """List a user's ratings, and what they have seen."""
    with source.open() as recommender:
        history = recommender.ratings(user)
    rated = [(one.item, one.title, one.rating, _day(one.at)) for one in history.items]
    shown: list[list[Any]] = [[item, title, f"{value:g}", day] for item, title, value, day in rated]
    seen: list[list[Any]] = [[one.item, one.title] for one in history.seen]
    nothing = "" if rated else "No ratings yet. `quiz` suggests what to rate."
    sections = [Section("", ["Item", "Title", "Rating", "Date"], shown, nothing)]
    sections += [Section("Seen, not rated", ["Item", "Title"], seen)] if seen else []
    rows = [("item", "title", "rating", "date"), *rated, *((*one, None, None) for one in seen)]
    render.show(form, history.to_dict(), sections, rows)


def quiz(
    source: Source,
    user: User,
    n: Annotated[int, Option("-n", metavar="N", help="The number of questions.")] = 20,
    skip: Annotated[
        list[str] | None, option(metavar="ITEM", help="An item that they do not know.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """Ask about the items that say most about a user's taste. In a script, list them."""
    with source.open() as recommender:
        if recommender.dataset and form == Format.table and sys.stdin.isatty():
            return _ask(recommender, user, n, skip or [])
        asked = recommender.quiz(user, n, skip=skip or ())
    rows: list[list[Any]] = [[one.item, one.title] for one in asked.items]
    advice = (
        "Rate the known ones with `rate USER ITEM VALUE`." if rows else "Nothing is left to ask."
    )
    sections = [Section("", ["Item", "Title"], rows, advice)]
    render.show(form, asked.to_dict(), sections, [["item", "title"], *rows])
    return None


def _ask(recommender: Recommender, user: str, count: int, unknown: list[str]) -> None:
    """Each answer is stored at once, and shapes the next question."""
    questions, rated = recommender.quiz(user, count, skip=unknown).items, 0
    scale = recommender.stats().scale
    low, high = scale or (1, 1)
    answer = f"a rating from {low:g} to {high:g}" if scale else "1 for a like"
    note(f"Type {answer}, s for seen, nothing if it is unknown, or q to stop.")
    while questions:
        one = questions[0]
        text = prompt(visible(one.title or one.item), "", show_default=False, err=True).strip()
        if text.lower() == "q":
            break
        if not text:
            unknown.append(one.item)
        elif text.lower() == "s":
            recommender.seen(user, one.item)
        elif _NUMBER.fullmatch(text) and low <= (value := float(text.replace(",", "."))) <= high:
            recommender.rate(user, one.item, value)
            rated += 1
        else:
            note(f"That is not {answer}.")
            continue
        count -= 1
        questions = recommender.quiz(user, 1, skip=unknown).items if count else []
    print(visible(f"Stored {rated} rating{'s' * (rated != 1)} by {quoted(user)}."))
