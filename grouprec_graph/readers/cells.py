"""Checks a batch's columns of ids, numbers and text."""

import json
import re
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from grouprec_graph.core import limits
from grouprec_graph.core.errors import LimitError
from grouprec_graph.core.ids import PADDING
from grouprec_graph.readers.batches import Batch, empty, is_text, matches, take, to_mask, to_numpy

NUMBER = r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?"
MISSING = (
    r"(?i)|na|n/a|#n/a|null|none|-|\\N"  # how people, R, Excel and databases write an empty number
)
_LIKE = r"(?i:liked?|loved?|yes|y|true|(thumbs?[ _-]?)?up|positive|good|👍.?)"
_DISLIKE = r"(?i:disliked?|hated?|no|n|false|(thumbs?[ _-]?)?down|negative|bad|👎.?)"
VERDICT = f"{_LIKE}|{_DISLIKE}"
_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_LIST = re.compile(rf"\[\s*(?:(?:{_STRING})[\s,]*)*\]")
_NAMED = re.compile(rf"""(?i)['"]name['"]\s*:\s*({_STRING})""")  # in objects, as TMDB has
# Up to a comma, but not one within brackets or in a number such as 1,000.
_TAG = re.compile(r"(?:\([^()]*\)|(?<=\d),(?=000)|[^,\uff0c\u3001])+")


def ids(batch: Batch, role: str) -> pa.Array:
    """A column of ids as text, by the rule of `clean_id`."""
    column = batch.columns[role]
    batch.refuse(empty(column), role, "is empty.")
    if pa.types.is_floating(column.type):
        values = to_numpy(column.cast(pa.float64()), np.float64)
        exact = 2.0 ** {16: 11, 32: 24, 64: 53}[column.type.bit_width]
        batch.refuse(values != np.floor(values), role, "is a fraction. Give ids as text.")
        batch.refuse(abs(values) >= exact, role, "has lost digits as a float. Give ids as text.")
        column = column.cast(pa.float64()).cast(pa.int64())
    elif not (is_text(column) or pa.types.is_integer(column.type) or _is_whole_decimal(column)):
        batch.refuse(~empty(column), role, "is not text or an integer.")
    return _limited(batch, role, column.cast(pa.string()), limits.ID_CHARACTERS)


def numbers(batch: Batch, role: str) -> NDArray[np.float64]:
    """A column of finite numbers, with NaN where a cell is empty."""
    column = batch.columns[role]
    if not (is_text(column) or is_number(column)):
        batch.refuse(~empty(column), role, "is not a number.")
        return np.full(len(column), np.nan)
    missing = empty(column)
    if column.type != pa.float64():
        column = column.cast(pa.string())  # so that a 32-bit 0.1 is 0.1
    try:
        values = np.where(missing, np.nan, to_numpy(column.cast(pa.float64()), np.float64))
    except pa.ArrowInvalid:
        missing = missing | matches(column, MISSING)
        batch.refuse(~missing & ~matches(column, NUMBER), role, "is not a number.")
        if not batch.decimal_comma:
            unclear = matches(column, r"[+-]?[1-9]\d{0,2},\d{3}")
            batch.refuse(unclear, role, "is ambiguous. Write it with a decimal point or no comma.")
        rows = np.flatnonzero(~missing)
        values = np.full(len(column), np.nan)
        pointed = pc.replace_substring(take(column, rows), ",", ".")
        values[rows] = to_numpy(pointed.cast(pa.float64()), np.float64)
    batch.refuse(~missing & ~np.isfinite(values), role, "is not a finite number.")
    return values


def verdicts(batch: Batch) -> NDArray[np.float64] | None:
    """Ratings that are words such as "like" and "no", as 1 and 0. None if they are not."""
    column = batch.columns["rating"]
    if column.type == pa.bool_():
        column = column.cast(pa.string())
    if not is_text(column) or matches(column[:1], NUMBER).any():
        return None
    like, given = matches(column, _LIKE), matches(column, VERDICT)
    other = ~(given | empty(column) | matches(column, MISSING))
    if given.sum() <= other.sum():
        return None
    batch.refuse(other, "rating", "is neither a like nor a dislike, as the others are.")
    return np.where(given, like, np.nan)


def texts(batch: Batch, role: str, limit: int) -> list[str | None]:
    """A column of free text, with None where a cell is empty. Lists are joined with bars."""
    column = batch.columns[role]
    try:
        if pa.types.is_list(column.type) or pa.types.is_large_list(column.type):
            lists = column.cast(pa.list_(pa.string())).to_pylist()
            column = pa.array(
                ["".join(f"{one}|" for one in each or () if one) for each in lists], pa.string()
            )
        text = column.cast(pa.string())
    except pa.ArrowException:
        batch.refuse(~empty(column), role, "is not text.")
        return [None] * len(column)
    cells = _limited(batch, role, text, limit).to_pylist()
    return [None if gap else cell for cell, gap in zip(cells, empty(column).tolist(), strict=True)]


def tags(text: str) -> tuple[str, ...]:
    """The tags in a cell, once each.

    >>> tags("Toys (big, red), Games"), tags("['Kids, Family', 'Drama']")
    (('Toys (big, red)', 'Games'), ('Kids, Family', 'Drama'))
    """
    if _LIST.fullmatch(text):
        parts = [_unquoted(string) for string in re.findall(_STRING, text)]
    elif text.startswith("[") and (names := _NAMED.findall(text)):
        parts = [_unquoted(string) for string in names]
    elif "|" in text or ";" in text:
        parts = text.split("|" if "|" in text else ";")
    else:
        parts = _TAG.findall(text)
    found = (part.strip(PADDING) for part in parts)
    return tuple(dict.fromkeys(tag for tag in found if tag and tag != "(no genres listed)"))


def year(text: str | None) -> int | None:
    """
    >>> year("1999"), year("31-Mar-1999"), year("n/a")
    (1999, 1999, None)
    """
    found = re.search(r"(?<![0-9])[12][0-9]{3}(?![0-9])", text or "")
    return int(found[0]) if found else None


def imdb_link(text: str | None) -> str | None:
    """
    >>> imdb_link("tt0133093"), imdb_link("133093")
    ('imdb:0133093', 'imdb:0133093')
    """
    found = re.fullmatch(r"(?:tt)?0*([1-9][0-9]{0,9})", text or "")
    return f"imdb:{found[1]:0>7}" if found else None


def _unquoted(string: str) -> str:
    """A string as JSON or Python writes it in a list."""
    with suppress(ValueError):  # not JSON, or half a surrogate pair
        return str(json.loads(string)).encode().decode()
    return string[1:-1].replace("\\'", "'")


def is_number(column: pa.Array) -> bool:
    kinds = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
    return any(is_kind(column.type) for is_kind in kinds)


def _is_whole_decimal(column: pa.Array) -> bool:
    return bool(pa.types.is_decimal(column.type) and column.type.scale == 0)


def _limited(batch: Batch, role: str, column: pa.Array, limit: int) -> pa.Array:
    if (to_numpy(pc.binary_length(column), np.int32) > limit).any():
        long = (to_numpy(pc.utf8_length(column), np.int32) > limit) & to_mask(column.is_valid())
        batch.refuse(long, role, f"is longer than the limit, {limit:,} characters.", LimitError)
    return column
