"""Amazon reviews, as McAuley's lab published them in 2014, 2018 and 2023."""

import re
from dataclasses import replace
from itertools import chain
from pathlib import Path

from grouprec_graph.core.errors import InputError, not_found
from grouprec_graph.core.progress import SILENT, Progress
from grouprec_graph.core.read_options import FilePath, ReadOptions
from grouprec_graph.core.tables import Tables
from grouprec_graph.readers.amazon_lines import item_table, review_table
from grouprec_graph.readers.batches import Table, matches
from grouprec_graph.readers.builder import Builder
from grouprec_graph.readers.delimited import read_delimited
from grouprec_graph.readers.downloads import download
from grouprec_graph.readers.files import DEFAULTS, read_table
from grouprec_graph.readers.headers import ITEMS, RATINGS, numbered
from grouprec_graph.readers.sources import Source, first_block, local_path, open_source

PUBLISHER = "https://snap.stanford.edu/data/amazon/productGraph/categoryFiles"
CATEGORIES = (
    *("Amazon_Instant_Video", "Apps_for_Android", "Automotive", "Baby", "Beauty", "Books"),
    *("CDs_and_Vinyl", "Cell_Phones_and_Accessories", "Clothing_Shoes_and_Jewelry"),
    *("Digital_Music", "Electronics", "Grocery_and_Gourmet_Food", "Health_and_Personal_Care"),
    *("Home_and_Kitchen", "Kindle_Store", "Movies_and_TV", "Musical_Instruments"),
    *("Office_Products", "Patio_Lawn_and_Garden", "Pet_Supplies", "Sports_and_Outdoors"),
    *("Tools_and_Home_Improvement", "Toys_and_Games", "Video_Games"),
)
_ASIN = r"B[0-9A-Z]{9}|\d{9}[\dX]"


def read_amazon(
    source: FilePath,
    meta: FilePath | None = None,
    options: ReadOptions = DEFAULTS,
    progress: Progress = SILENT,
) -> Tables:
    """Read a file of reviews or ratings, or download a 2014 category with its metadata."""
    if category := _category(source):
        source = download(PUBLISHER, f"reviews_{category}_5.json.gz", progress)
        meta = meta or download(PUBLISHER, f"meta_{category}.json.gz", progress)
    options = replace(options, scale=options.scale or (1, 5))
    if options.unrated is None and options.scale == (1, 5):
        options = replace(options, unrated=0)  # a few of 2023's reviews have no stars
    with Builder(options) as builder:
        with open_source(source, RATINGS.name, options.encoding, progress) as file:
            builder.add(RATINGS, _ratings_table(file, options))
        rated = builder.known_items()
        if not rated:
            raise InputError(f"{source} holds no ratings.")
        if meta is not None:
            with open_source(meta, "meta", options.encoding, progress) as file:
                blocks = file.blocks(options.encoding)
                blocks = chain([first_block(file.name, blocks)], blocks)
                builder.add(ITEMS, item_table(file.name, blocks, rated))
        tables = builder.finish()
    if meta is not None:
        tables.report.notes.append(
            f"{meta} has titles for {len(tables.titles):,} of the {len(rated):,} rated items."
        )
    return tables


def amazon_name(source: FilePath) -> str:
    """The name of the dataset that a file or category is loaded as.

    >>> amazon_name("data/reviews_Musical_Instruments_5.json.gz"), amazon_name("Beauty")
    ('amazon-musical-instruments', 'amazon-beauty')
    """
    stem = _slug(Path(source).name.partition(".")[0])
    stem = re.sub(r"^(amazon-)?((reviews|ratings)-)?(amazon-)?|-5$", "", stem)
    return f"amazon-{stem}"[:60].rstrip("-")


def _category(source: FilePath) -> str | None:
    """The 2014 category that `source` names, or None where it is meant as a path."""
    if not isinstance(source, str) or re.search(r"[./\\]", source) or local_path(source).is_file():
        return None
    for category in CATEGORIES:
        if _slug(category) == _slug(source.replace("&", "and")):
            return category
    if local_path(source).exists():
        return None
    raise InputError(str(not_found("file or 2014 category", source, CATEGORIES)))


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", text.lower()))


def _ratings_table(file: Source, options: ReadOptions) -> Table:
    if file.form != "text":
        return read_table(file, RATINGS, options)
    blocks = file.blocks(options.encoding)
    first = first_block(file.name, blocks)
    if first.text.lstrip().startswith(("{", "[")):
        return review_table(file.name, chain([first], blocks))
    table = read_delimited(file.name, chain([first], blocks), RATINGS, options)
    is_settled = table.header or numbered(RATINGS, options.columns).keys() & {"user", "item"}
    return table if is_settled else _with_asins_as_items(table)


def _with_asins_as_items(table: Table) -> Table:
    """The CSVs of 2014 have the user first, and those of 2018 the item."""
    first = next(table.batches)
    cells = first.trimmed().columns
    in_first, in_second = (matches(cells[role], _ASIN).sum() for role in ("user", "item"))
    batches = chain([first], table.batches)
    if in_first == in_second:
        raise InputError(
            f"{table.name}: cannot tell which column holds the items' ASINs. "
            "Give the positions, such as `columns={user: 1}` `columns={item: 2}`."
        )
    if in_first < in_second:
        return replace(table, batches=batches)
    swap = {"user": "item", "item": "user"}
    return replace(
        table,
        roles={swap.get(role, role): column for role, column in table.roles.items()},
        batches=(
            replace(batch, columns={swap.get(role, role): c for role, c in batch.columns.items()})
            for batch in batches
        ),
    )
