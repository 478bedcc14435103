"""Checks of the values that a caller gives to a write."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime
from itertools import islice
from numbers import Real
from typing import Any

from grouprec_graph.core import limits, options
from grouprec_graph.core.errors import InputError
from grouprec_graph.core.ids import clean_id
from grouprec_graph.core.tables import RatingRow

type Time = datetime | date | str | float


def text(what: str, given: str | None, limit: int) -> str | None:
    if given is None:
        return None
    if not isinstance(given, str) or given.encode(errors="replace").decode() != given:
        raise InputError(f"A {what} must be valid Unicode text.")
    limits.check(f"characters in a {what}", len(given), limit)
    return given.strip()


def moment(given: object) -> int | None:
    """Milliseconds since 1970. A time with no zone is in UTC. A number tells its unit by its size.

    >>> moment("1970-01-02"), moment("1970-01-01T02:00+01:00"), moment(1_700_000_000.5)
    (86400000, 3600000, 1700000000500)
    """
    if given is None:
        return None
    with suppress(ValueError, OverflowError):
        if isinstance(given, str | date):
            at = datetime.fromisoformat(given if isinstance(given, str) else given.isoformat())
            return round(at.replace(tzinfo=at.tzinfo or UTC).timestamp() * 1000)
        if isinstance(given, Real) and 1e8 <= (number := float(given)) < 1e14:
            return round(number * 1000 if number < 1e11 else number)
    raise InputError(
        "`at=` needs a date or time such as 2024-05-31T20:15, or seconds or milliseconds since "
        f"1970, not {given!r:.40}."
    )


def rating_rows(given: Iterable[Mapping[str, Any]]) -> list[RatingRow]:
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise InputError('The ratings must be a list of rows, such as [{"user": ...}].')
    rows = []
    for number, row in enumerate(islice(given, limits.APPEND_ROWS + 1), 1):
        try:
            rows.append(_rating_row(row))
        except InputError as error:
            raise type(error)(f"Row {number}: {error}") from None
    return rows


def _rating_row(row: Mapping[str, Any]) -> RatingRow:
    if not (isinstance(row, Mapping) and _NEEDED <= row.keys() <= _ALLOWED):
        raise InputError(
            'A row has "user", "item" and "rating", which is null to take one back. '
            'It may also have "at" and "review", and nothing else.'
        )
    return RatingRow(
        clean_id(row["user"]),
        clean_id(row["item"]),
        None if row["rating"] is None else options.finite("A rating", row["rating"]),
        moment(_given(row.get("at"))),
        text("review", _given(row.get("review")), limits.REVIEW_CHARACTERS),
    )


def _given(cell: Any) -> Any:
    """A DataFrame's empty cell, NaN or NaT, is unequal to itself."""
    return None if isinstance(cell, float | datetime) and cell != cell else cell


_NEEDED, _ALLOWED = set(RatingRow._fields[:3]), set(RatingRow._fields)
