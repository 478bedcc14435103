"""One person's history, as Letterboxd, IMDb or Goodreads exports it."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grouprec_graph.core import limits, options
from grouprec_graph.core.errors import InputError
from grouprec_graph.core.progress import SILENT
from grouprec_graph.core.read_options import FilePath, ReadOptions
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import NO_TIME
from grouprec_graph.readers import cells
from grouprec_graph.readers.batches import Batch
from grouprec_graph.readers.files import read_table
from grouprec_graph.readers.headers import SITES, Kind, fold, listed, tiers
from grouprec_graph.readers.sources import held, open_source, stem
from grouprec_graph.readers.times import times

_DAYS_TO_1970 = 25_569
Cells = Mapping[str, str | None]  # a row's text, by role


class Work(NamedTuple):
    """A film or book, as the site describes it."""

    titles: tuple[str, ...]  # the one that the site shows comes first
    years: tuple[int, ...] = ()  # likewise
    links: tuple[str, ...] = ()
    by_title: bool = True  # an episode or a game may have the title of a film
    tags: tuple[str, ...] = ()


class Viewing(NamedTuple):
    """`share` is the rating, from 0 at the bottom of the site's scale to 1 at the top."""

    work: Work
    share: float | None
    at: int | None


@dataclass(frozen=True)
class Site:
    name: str
    scale: Scale
    headers: Mapping[str, str]  # by role, the best first
    work: Callable[[Cells], Work]
    is_seen: Callable[[Cells], bool]  # for a row with no rating
    files: tuple[str, ...]  # in a whole export. A rating in an earlier one wins


def _given[T](*values: T | None) -> tuple[T, ...]:
    return tuple(dict.fromkeys(value for value in values if value))


def _film(row: Cells) -> Work:
    is_other = re.search(r"(?i)series|episode|game|podcast", row.get("type") or "")
    titles, years = _given(row["title"], row.get("original")), _given(cells.year(row.get("year")))
    links, tags = _given(cells.imdb_link(row.get("id"))), cells.tags(row.get("genres") or "")
    return Work(titles, years, links, not is_other, tags)


def _book(row: Cells) -> Work:
    isbns = _given(*(re.sub(r"[^0-9X]", "", row.get(role) or "") for role in ("isbn", "isbn13")))
    years = _given(cells.year(row.get("year")), cells.year(row.get("edition")))
    return Work(_given(row["title"]), years, tuple(f"isbn:{isbn}" for isbn in isbns))


_SITES = {
    "letterboxd": Site(
        "Letterboxd",
        Scale(0.5, 5),
        {"title": "name", "year": "year", "rating": "rating"}
        | {"time": "watcheddate", "added": "date"},
        _film,
        lambda row: True,
        ("ratings", "diary", "watched"),
    ),
    "imdb": Site(
        "IMDb",
        Scale(1, 10),
        {"title": "title", "original": "originaltitle", "year": "year", "id": "const"}
        | {"type": "titletype", "rating": "yourrating", "time": "daterated", "genres": "genres"},
        _film,
        lambda row: False,  # it is on a watchlist
        ("ratings",),
    ),
    "goodreads": Site(
        "Goodreads",
        Scale(1, 5),
        {"title": "title", "year": "originalpublicationyear", "edition": "yearpublished"}
        | {"isbn": "isbn", "isbn13": "isbn13", "shelf": "exclusiveshelf", "rating": "myrating"}
        | {"time": "dateread", "added": "dateadded"},
        _book,
        lambda row: row["shelf"] in ("read", "currently-reading", "did-not-finish"),
        ("goodreads_library_export",),
    ),
}


def read_history(site: str, file: FilePath | bytes, reading: ReadOptions) -> list[Viewing]:
    """Every row, in rising order of authority: of two ratings of one work, the later counts."""
    options.choice("site", site, _SITES)
    if isinstance(file, bytes):
        limits.check("bytes in one person's export", len(file), limits.HISTORY_BYTES)
    elif not isinstance(file, str | os.PathLike):
        raise InputError(f"The export must be a path or bytes, not {type(file).__name__}.")
    elif "watchlist" in stem(file).lower() and site == "letterboxd":
        raise InputError(f"{file} lists films to watch. Give ratings.csv, or the whole zip.")
    # Letterboxd's zip also has what was deleted, in files of the same names.
    names = [name for name in held(file) if not re.search(r"(^|/)(deleted|orphaned|lists)/", name)]
    by_stem: dict[str, str | None] = {stem(name): name for name in reversed(names)}
    members = [by_stem[one] for one in reversed(_SITES[site].files) if one in by_stem]
    viewings: list[Viewing] = []
    for member in members or [None]:
        rows = []
        for viewing in _viewings(site, file, member, reading):
            rows.append(viewing)
            limits.check("rows in one file of an export", len(rows), limits.HISTORY_ROWS)
        viewings += sorted(rows, key=lambda one: NO_TIME if one.at is None else one.at)
    return viewings


def _viewings(
    key: str, file: FilePath | bytes, member: str | None, reading: ReadOptions
) -> Iterator[Viewing]:
    site = _SITES[key]
    kind = Kind("ratings", {role: tiers(name) for role, name in site.headers.items()}, ())
    with open_source(file, kind.name, reading.encoding, SILENT, member) as source:
        table = read_table(source, kind, reading)
        headers = {fold(header) for header in table.header or ()}
        if not (SITES[key] <= headers and "title" in table.roles):
            hints = [
                f"Use `import {name}`." for name in SITES if SITES[name] <= headers and name != key
            ]
            hints += [
                f"Its columns are {listed(table.header)}." if table.header else "It has no header."
            ]
            raise InputError(f"{table.name} is not an export from {site.name}. {hints[0]}")
        for batch in map(Batch.trimmed, table.batches):
            yield from _rows(site, batch, reading.date_format)


def _rows(site: Site, batch: Batch, date_format: str | None) -> Iterator[Viewing]:
    text = {role: cells.texts(batch, role, limits.TITLE_CHARACTERS) for role in batch.columns}
    count, scale = len(text["title"]), site.scale
    values = cells.numbers(batch, "rating") if "rating" in text else np.zeros(count)
    outside = (values != 0) & ((values < scale.low) | (values > scale.high))
    batch.refuse(outside, "rating", f"is outside {site.name}'s scale, {scale}.")
    at = np.full(count, NO_TIME)
    for role in [role for role in ("time", "added") if role in text]:
        given = times(Batch({"time": batch.columns[role]}, batch.place), date_format)
        is_day = (given > 0) & (given < 10**8)  # a spreadsheet's day number, read as seconds
        given[is_day] = given[is_day] * 86_400 - _DAYS_TO_1970 * 86_400_000
        at = np.where(at == NO_TIME, given, at)
    for place, (value, time) in enumerate(zip(values.tolist(), at.tolist(), strict=True)):
        row = {role: column[place] for role, column in text.items()}
        if row["title"] and (value > 0 or site.is_seen(row)):
            share = (value - scale.low) / scale.span if value > 0 else None
            yield Viewing(site.work(row), share, None if time == NO_TIME else time)
