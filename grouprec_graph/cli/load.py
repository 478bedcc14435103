"""The commands that load data."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from grouprec_graph.cli.render import changed
from grouprec_graph.cli.shared import (
    Format,
    FormatOption,
    GroupsFile,
    ItemsFile,
    Reading,
    Stored,
    TrustFile,
    Yes,
    option,
)
from grouprec_graph.cli.terminal import Bars, confirm, show_report
from grouprec_graph.core.errors import InputError, quoted

if TYPE_CHECKING:
    from grouprec_graph.core.read_options import ReadOptions
    from grouprec_graph.core.tables import Tables


def confirm_replace(what: str, yes: bool) -> None:
    """In a script, --replace is consent enough. At a terminal it may be a slip, so ask."""
    confirm(f"replace {what}", yes or not sys.stdin.isatty())


@dataclass
class Target(Stored):
    """Where a load goes."""

    dataset: Annotated[str | None, option(metavar="NAME", help="Default: after the source.")] = None
    replace: Annotated[bool, Option("--replace", help="Replace a dataset that exists.")] = False
    append: Annotated[bool, Option("--append", help="Add to a dataset that exists.")] = False
    yes: Yes = False
    form: FormatOption = Format.table

    def confirm(self, name: str) -> None:
        if self.replace:
            confirm_replace(f"the loaded ratings of any dataset called {quoted(name)}", self.yes)

    def load(self, name: str, read: Callable[[ReadOptions], Tables], reading: Reading) -> None:
        """Everything is read and checked before anything is written."""
        if self.replace and self.append:
            raise InputError("Give --replace or --append, not both.")
        options = reading.options()
        with self.database() as database:
            if self.append:
                known = self.dataset is None and name in [one.name for one in database.datasets()]
                recommender = database.open(name if known else self.dataset)
                if (scale := recommender.stats().scale) and not options.scale:
                    options = replace(options, scale=(scale[0], scale[1]))
            tables = read(options)
            show_report(tables.report)
            if self.append:
                return changed(recommender.append(tables), self.form)
            name = name if self.dataset is None else self.dataset
            self.confirm(name)
            change = database.load(tables, name, replace=self.replace, yes=self.yes)
            return changed(change, self.form)


def movielens(
    target: Target,
    source: Annotated[
        str,
        Argument(
            metavar="[NAME|PATH]", help="A release to download, such as 32m; a zip or folder."
        ),
    ] = "latest-small",
) -> None:
    """Load MovieLens (Harper and Konstan, 2015): a crowd for a film club to borrow."""
    from grouprec_graph.readers import read_movielens

    target.load("movielens", lambda _: read_movielens(source, Bars()), Reading())


def filmtrust(
    target: Target,
    path: Annotated[
        Path | None, Argument(metavar="[PATH]", help="A folder or zip. Default: download it.")
    ] = None,
) -> None:
    """Load FilmTrust (Guo, Zhang and Yorke-Smith, 2013)."""
    from grouprec_graph.readers import read_filmtrust

    target.load("filmtrust", lambda _: read_filmtrust(path, Bars()), Reading())


def amazon(
    target: Target,
    reading: Reading,
    source: Annotated[
        str, Argument(metavar="SOURCE", help="A file, or a 2014 category such as Beauty.")
    ],
    meta: Annotated[Path | None, option(metavar="FILE", help="Metadata, for titles.")] = None,
) -> None:
    """Load Amazon reviews or ratings, from the 2014, 2018 or 2023 collection."""
    from grouprec_graph.readers import amazon_name, read_amazon

    target.load(amazon_name(source), lambda how: read_amazon(source, meta, how, Bars()), reading)


def files(
    target: Target,
    reading: Reading,
    ratings: Annotated[
        list[Path] | None,
        option(metavar="FILE", help="user,item,rating[,time][,review]. Or several, or a folder."),
    ] = None,
    trust: TrustFile = None,
    items: ItemsFile = None,
    groups: GroupsFile = None,
) -> None:
    """Load your own tables."""
    from grouprec_graph.readers import read_files
    from grouprec_graph.readers.sources import stem

    if not (first := ratings or (target.append and (trust or items or groups))):
        raise InputError("Give --ratings FILE. Only --append can do with the other tables alone.")
    name = stem(first[0].resolve() if first[0].is_dir() else first[0])
    target.load(name, lambda how: read_files(ratings, trust, items, groups, how, Bars()), reading)


def _query(columns: str) -> Any:
    return option(metavar="CYPHER", help=f"Read-only Cypher that returns {columns}")


def neo4j(
    target: Target,
    reading: Reading,
    ratings_query: Annotated[str, _query("user, item, rating[, time][, review]")],
    trust_query: Annotated[str | None, _query("truster, trustee[, weight]")] = None,
    items_query: Annotated[str | None, _query("item, title[, tags][, year][, imdb]")] = None,
    source_uri: Annotated[
        str | None,
        option(
            metavar="URI", help="Run them on another server, with GROUPREC_GRAPH_SOURCE_PASSWORD."
        ),
    ] = None,
    source_database: Annotated[
        str | None, option(metavar="NAME", help="Run them in another database.")
    ] = None,
) -> None:
    """Load from your own graph, and keep the queries for `sync`."""
    if target.append:
        raise InputError("Queries are not appended. Load them once, and then run `sync`.")
    name = "neo4j" if target.dataset is None else target.dataset
    target.confirm(name)
    with target.database() as database:
        change = database.load_neo4j(
            name,
            ratings_query,
            trust_query,
            items_query,
            source_uri=source_uri,
            source_database=source_database,
            replace=target.replace,
            yes=target.yes,
            **vars(reading.options()),
        )
    changed(change, target.form)
