"""The options that several commands take."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from grouprec_graph.cli.terminal import Bars, show_cypher, show_report
from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.registry import BALANCES, METHODS, SIMILARITIES, STRATEGIES

if TYPE_CHECKING:
    from grouprec_graph import Database, Recommender
    from grouprec_graph.core.read_options import ReadOptions


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


def option(*names: str, metavar: str, help: str) -> Any:
    return Option(*names, metavar=metavar, help=help, show_default=False)


FormatOption = Annotated[Format, Option("--format", help="How to print the result.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask first.")]
New = Annotated[bool, Option("--new", help="Create the users or items that do not exist.")]
Users = Annotated[list[str] | None, Argument(metavar="USER...", help="The members, or guests.")]
Item = Annotated[str, Argument(metavar="ITEM", help="An item's id, or a title that only it has.")]
TrustFile = Annotated[list[Path] | None, option(metavar="FILE", help="truster,trustee[,weight]")]
ItemsFile = Annotated[list[Path] | None, option(metavar="FILE", help="item,title[,tags][,year]")]
GroupsFile = Annotated[list[Path] | None, option(metavar="FILE", help="group,user")]
Absent = Annotated[list[str] | None, option(metavar="USER", help="A saved member who is away.")]
Bounds = tuple[float, float] | None


def pairs(name: str, form: str, given: list[str] | None) -> dict[str, str]:
    for pair in given or ():
        if "=" not in pair:
            raise InputError(f"{name} takes {form}, not {quoted(pair)}.")
    split = str.rpartition if name == "--weight" else str.partition  # ids and headers may hold "="
    return {left: right for left, _, right in (split(pair, "=") for pair in given or ())}


@dataclass
class Reading:
    """How to read files."""

    scale: Annotated[
        Bounds, option(metavar="LOW HIGH", help="The rating scale. Default: from the data.")
    ] = None
    trust_scale: Annotated[
        Bounds, option(metavar="LOW HIGH", help="Rescale trust weights from this range.")
    ] = None
    encoding: Annotated[str, option(metavar="NAME", help="Of the files. Default: utf-8.")] = "utf-8"
    column: Annotated[
        list[str] | None, option(metavar="ROLE=HEADER", help="Name a column, as in item=Film.")
    ] = None
    date_format: Annotated[
        str | None, option(metavar="PATTERN", help="How dates are written, as in %d/%m/%Y.")
    ] = None
    across: Annotated[
        str | None, option(metavar="users|items", help="For a grid: what has a column each.")
    ] = None
    unrated: Annotated[
        float | None, option(metavar="VALUE", help='The number that means "not rated".')
    ] = None
    counts: Annotated[
        bool, Option("--counts", help="The numbers count plays, hours or purchases.")
    ] = False

    def options(self) -> ReadOptions:
        from grouprec_graph.core.read_options import ReadOptions

        given = {one.name: getattr(self, one.name) for one in fields(Reading)}
        return ReadOptions(columns=pairs("--column", "ROLE=HEADER", given.pop("column")), **given)


@dataclass
class Stored:
    """A dataset in Neo4j."""

    dataset: Annotated[
        str | None,
        option(metavar="NAME", help="Default: GROUPREC_GRAPH_DATASET, else the only one."),
    ] = None
    show_cypher: Annotated[
        bool, Option("--show-cypher", help="Print each query and its parameters to stderr.")
    ] = False

    def database(self) -> Database:
        import logging

        from grouprec_graph import Database

        logging.getLogger("neo4j").addHandler(logging.NullHandler())  # or it prints each retry
        return Database(progress=Bars(), on_query=show_cypher if self.show_cypher else None)

    @contextmanager
    def connect(self, in_memory: bool = False) -> Iterator[Recommender]:
        with self.database() as database:
            yield database.open(self.dataset, in_memory=in_memory)


@dataclass
class Source(Reading, Stored):
    """A dataset in Neo4j, or files to answer from in memory."""

    ratings: Annotated[
        list[Path] | None, option(metavar="FILE", help="Answer from these files, with no database.")
    ] = None
    trust: TrustFile = None
    items: ItemsFile = None

    @contextmanager
    def open(
        self, groups: list[Path] | None = None, in_memory: bool = False
    ) -> Iterator[Recommender]:
        """`groups` is a file that goes with `--ratings`; `in_memory` is for a stored dataset."""
        if self.ratings is None:
            reading = "scale", "trust_scale", "date_format", "across", "unrated", "counts"
            for name in ("trust", "items", *reading):
                if getattr(self, name) is not getattr(Source, name):
                    raise InputError(f"--{name.replace('_', '-')} goes with --ratings.")
            with self.connect(in_memory) as recommender:
                yield recommender
            return
        if self.dataset or self.show_cypher:
            raise InputError("--ratings needs no Neo4j, so not --dataset or --show-cypher either.")
        from grouprec_graph import Recommender
        from grouprec_graph.readers import read_files

        tables = read_files(self.ratings, self.trust, self.items, groups, self.options(), Bars())
        show_report(tables.report, brief=True)
        yield Recommender.from_tables(tables, Bars())


def _guests(given: list[str]) -> dict[str, dict[str, float]]:
    guests: dict[str, dict[str, float]] = {}
    for text in given:
        if not (found := re.fullmatch(r"(?s)([^:]+):(.+)= *(-?[0-9]*\.?[0-9]+)", text)):
            raise InputError(f"--guest-rating takes NAME:ITEM=RATING, not {quoted(text)}.")
        guests.setdefault(found[1].strip(), {})[found[2]] = float(found[3])
    return guests


def _one_of(choices: Any, more: str = "") -> Any:
    return option(metavar="NAME", help=f"{', '.join(choices)}. {more}")


@dataclass
class Scoring:
    """Who asks, and by which method."""

    group: Annotated[str | None, option(metavar="NAME", help="A saved group.")] = None
    absent: Absent = None
    method: Annotated[str | None, _one_of(METHODS, "Default: blend.")] = None
    strategy: Annotated[str | None, _one_of(STRATEGIES, "Default: average.")] = None
    weight: Annotated[
        list[str] | None, option(metavar="USER=WEIGHT", help="Let a member count more or less.")
    ] = None
    guest_rating: Annotated[
        list[str] | None,
        option(metavar="NAME:ITEM=RATING", help="A one-off guest's rating. Nothing is stored."),
    ] = None
    misery: Annotated[
        float | None, option(metavar="RATING", help="The veto line. Default: mid-scale.")
    ] = None
    neighbors: Annotated[
        int | None, option(metavar="K", help="Default: 250 a member in blend, else 50 an item.")
    ] = None
    similarity: Annotated[str | None, _one_of(SIMILARITIES)] = None
    threshold: Annotated[
        str | None,
        option(metavar="NAME", help="Liking starts at one's mean (personal) or mid-scale (fixed)."),
    ] = None
    balance: Annotated[str | None, _one_of(BALANCES, "The rule for λ.")] = None

    def keywords(self) -> dict[str, Any]:
        """The library's keyword arguments."""
        given = {name: value for name, value in asdict(self).items() if value is not None}
        given["guest_ratings"] = _guests(given.pop("guest_rating", ()))
        weights = pairs("--weight", "USER=WEIGHT", given.pop("weight", None))
        try:
            return given | {"weights": {user: float(weight) for user, weight in weights.items()}}
        except ValueError:
            raise InputError("--weight takes a number after the =, as in ana=2.") from None


@dataclass
class Listing(Scoring):
    """What a list may hold."""

    n: Annotated[int, Option("-n", metavar="N", help="The length of the list.")] = 10
    only: Annotated[list[str] | None, option(metavar="ITEM", help="Choose among these.")] = None
    exclude: Annotated[list[str] | None, option(metavar="ITEM", help="Leave this out.")] = None
    tags: Annotated[
        list[str] | None, option("--tag", metavar="TAG", help="Items need one of these tags.")
    ] = None
    without_tags: Annotated[
        list[str] | None, option("--without-tag", metavar="TAG", help="Leave this tag out.")
    ] = None
    allow_seen: Annotated[
        int | None, option(metavar="N", help="Admit items that up to N members have rated.")
    ] = None
    year: Annotated[
        str | None, option(metavar="FROM:TO", help="Items of these years, as in 1980:1999.")
    ] = None
    novelty: Annotated[
        float | None, option(metavar="X", help="From 0 to 1: trade fame for discovery.")
    ] = None
    offset: Annotated[int | None, option(metavar="N", help="Skip the first N places.")] = None
    shortlist: Annotated[
        str | None, option(metavar="N|all", help="How many items to score. Default: 100 or 50.")
    ] = None

    def keywords(self) -> dict[str, Any]:
        given = super().keywords()
        if self.shortlist and self.shortlist.isdecimal() and len(self.shortlist) < 20:
            given["shortlist"] = int(self.shortlist)
        return given
