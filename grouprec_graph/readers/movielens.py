"""MovieLens (Harper and Konstan, 2015), in each of the layouts that GroupLens has published."""

import html
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from grouprec_graph.core.errors import InputError, not_found, quoted
from grouprec_graph.core.progress import SILENT, Progress
from grouprec_graph.core.read_options import FilePath, ReadOptions
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import Report, Tables
from grouprec_graph.readers.batches import Table
from grouprec_graph.readers.builder import Builder
from grouprec_graph.readers.downloads import download
from grouprec_graph.readers.files import read_table
from grouprec_graph.readers.headers import ITEMS, RATINGS
from grouprec_graph.readers.records import Row, as_table, lines
from grouprec_graph.readers.sources import Source, held, local_path, open_source

PUBLISHER = "https://files.grouplens.org/datasets/movielens"
RELEASES = ("latest-small", "100k", "1m", "10m", "20m", "25m", "32m", "latest")
TERMS = (
    "MovieLens is from GroupLens, at the University of Minnesota. Its license, in the data's "
    "README, allows research use. Commercial use needs GroupLens's permission, a publication must "
    "cite Harper and Konstan (2015, doi:10.1145/2827872), and nobody may claim their endorsement. "
    "The README says whether this release may be passed on."
)
# The ratings and the films of each layout.
_LAYOUTS = (("ratings.csv", "movies.csv"), ("ratings.dat", "movies.dat"), ("u.data", "u.item"))
# 100k has a column of flags for each of these, after one for "unknown".
_GENRES = (
    *("Action", "Adventure", "Animation", "Children's", "Comedy", "Crime", "Documentary", "Drama"),
    *("Fantasy", "Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller"),
    *("War", "Western"),
)


def read_movielens(source: FilePath = RELEASES[0], progress: Progress = SILENT) -> Tables:
    """Read a release from its zip or folder, or download it by a name such as "25m"."""
    if release := _release(source):
        source = download(PUBLISHER, f"ml-{release}.zip", progress, has_md5=True)
    files = {PurePosixPath(name).name: name for name in reversed(held(source))}
    found = [layout for layout in _LAYOUTS if files.keys() >= set(layout)]
    if not found:
        raise InputError(
            f"{source} is not a whole MovieLens release. Give its zip, or the folder that holds "
            "ratings.csv and movies.csv, ratings.dat and movies.dat, or u.data and u.item."
        )
    ratings, films = found[0]
    with Builder(ReadOptions(scale=(0.5, 5))) as builder:
        for kind, name in ((RATINGS, ratings), (ITEMS, films), (ITEMS, "links.csv")):
            if name in files:
                with open_source(source, kind.name, "utf-8", progress, files[name]) as file:
                    is_old = name in ("movies.dat", "u.item")
                    table = _old_films(file) if is_old else read_table(file, kind, builder.options)
                    builder.add(kind, table)
        tables = builder.finish()
    values = tables.ratings.value
    scale = tables.scale if films == "movies.csv" or (values % 1).any() else Scale(1, 5)
    return replace(tables, scale=scale, report=Report(notes=[TERMS]))


def _old_films(file: Source) -> Table:
    """The titles of 100k and 1m are in Latin-1, and those of 10m in UTF-8."""

    def row(line: int, text: str) -> Row:
        with suppress(UnicodeError):
            text = text.encode("latin-1").decode()
        cells = text.split("::" if "::" in text else "|")
        if len(cells) == 6 + len(_GENRES):
            flags = zip(_GENRES, cells[6:], strict=True)
            cells[2:] = ["|".join(genre for genre, flag in flags if flag == "1")]
        if len(cells) != 3:
            raise InputError(f"{file.name}, line {line}: {quoted(text)} is not a MovieLens film.")
        return f"line {line}", (cells[0], html.unescape(cells[1]), cells[2])

    rows = ([row(*line) for line in lines(block)] for block in file.blocks("latin-1"))
    return as_table(file.name, ("item", "title", "tags"), rows)


def _release(source: FilePath) -> str | None:
    """The release that `source` names, or None where it is meant as a path."""
    if local_path(source).exists():
        return None
    if not isinstance(source, str) or re.search(r"[./\\]", source):
        raise InputError(f"No file or folder {source}.")
    if (name := source.lower().removeprefix("ml-")) not in RELEASES:
        raise InputError(f"{not_found('release', name, RELEASES)} Choices: {', '.join(RELEASES)}.")
    return name
