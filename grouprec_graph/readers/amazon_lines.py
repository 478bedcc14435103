"""Amazon's files of one record a line: reviews, and the metadata of items."""

import ast
import html
import re
import warnings
from collections.abc import Container, Iterator

from grouprec_graph.core import limits
from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.readers.batches import Table
from grouprec_graph.readers.records import Record, Row, as_table, lines, not_whole, parse_object
from grouprec_graph.readers.sources import Block

LITERAL_CHARACTERS = 2**19  # Python's parser needs hundreds of bytes for each
_REVIEW_ROLES = ("user", "item", "rating", "time", "review")
_ITEM_ROLES = ("item", "title", "tags")
_ASIN = re.compile(r"""asin["']\s*:\s*["']([^"']*)""")


def review_table(name: str, blocks: Iterator[Block]) -> Table:
    rows: Iterator[list[Row]] = (
        [(f"line {n}", _review(f"{name}, line {n}", text)) for n, text in lines(block)]
        for block in blocks
    )
    return as_table(name, _REVIEW_ROLES, rows)


def item_table(name: str, blocks: Iterator[Block], rated: Container[str]) -> Table:
    """The titles and categories of the rated items. Most lines are of others, and not parsed."""

    def rows(block: Block) -> Iterator[Row]:
        for line, text in lines(block):
            asins = _ASIN.findall(text)
            if asins and text.endswith("}") and not any(asin in rated for asin in asins):
                continue
            record = parse_record(f"{name}, line {line}", text)
            item = record.get("parent_asin") or record.get("asin")
            if not isinstance(item, str) or "rating" in record or "overall" in record:
                raise InputError(f"{name}, line {line}: {quoted(text)} is not an item's metadata.")
            if item in rated:
                yield f"line {line}", (item, _title(record), _categories(record))

    return as_table(name, _ITEM_ROLES, (list(rows(block)) for block in blocks))


def parse_record(place: str, text: str) -> Record:
    """A JSON object, or the Python literal that 2014's metadata has in its place.

    >>> parse_record("meta, line 1", "{'asin': 'B1', 'categories': [['Toys']]}")
    {'asin': 'B1', 'categories': [['Toys']]}
    """
    if not re.match(r"\{\s*'", text):
        return parse_object(place, text)
    limits.check(f"characters in {place}", len(text), LITERAL_CHARACTERS)
    try:
        with warnings.catch_warnings(action="ignore"):  # of unknown escapes
            record = ast.literal_eval(text)
    except ValueError, SyntaxError, TypeError, OverflowError, RecursionError, MemoryError:
        record = None
    if not isinstance(record, dict):
        raise not_whole(place, text)
    return record


def _review(place: str, text: str) -> tuple[object, ...]:
    """User, item, rating, time and text, under the keys of 2014 and 2018 or those of 2023."""
    record = parse_record(place, text)
    if "reviewerID" in record:
        keys = ("reviewerID", "asin", "overall", "unixReviewTime", "summary", "reviewText")
    elif "user_id" in record:
        item = "parent_asin" if "parent_asin" in record else "asin"
        time = "timestamp" if "timestamp" in record else "sort_timestamp"
        keys = ("user_id", item, "rating", time, "title", "text")
    else:
        raise InputError(
            f"{place}: not an Amazon review, which has reviewerID or user_id. "
            "A metadata file goes with `meta=`."
        )
    *cells, summary, body = map(record.get, keys)
    for key, cell in zip(keys, cells, strict=False):
        if not isinstance(cell, str | int | float | None) or isinstance(cell, bool):
            raise InputError(f"{place}: {key} must be text or a number in {quoted(text)}.")
    return *cells, "\n".join(filter(None, map(_text, (summary, body))))


def _title(record: Record) -> str:
    """Some of 2018's titles are pages of scraped script, which count as no title."""
    title = " ".join(_text(record.get("title")).split())
    is_script = title.startswith("var aPageStart") or len(title) > limits.TITLE_CHARACTERS
    return "" if is_script else title


def _categories(record: Record) -> str:
    """As many categories as fit. 2014 has a list of paths, and later years have one path."""

    def listed(value: object) -> list[object]:
        return value if isinstance(value, list) else [value]

    paths = listed(record.get("categories") or record.get("category"))
    names = (_text(name).replace("|", "/") for path in paths for name in listed(path))
    text = "|".join(dict.fromkeys(filter(None, names))) + "|"
    return text[: limits.TITLE_CHARACTERS].rpartition("|")[0] + "|"  # the bar keeps commas whole


def _text(value: object) -> str:
    """Text with its HTML entities decoded, and half an emoji as a question mark."""
    if not isinstance(value, str):
        return ""
    # Without its semicolon, "&copy" is more often part of a link or of "cut&copy".
    text = re.sub(r"&#?\w{1,32};", lambda entity: html.unescape(entity[0]), value)
    return text.encode(errors="replace").decode().strip()
