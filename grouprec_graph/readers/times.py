"""Turns a column of times into milliseconds since 1970. A time with no zone is in UTC."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from grouprec_graph.core.errors import quoted
from grouprec_graph.core.tables import NO_TIME
from grouprec_graph.readers.batches import Batch, empty, is_text, matches, take, to_numpy
from grouprec_graph.readers.cells import MISSING, is_number

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_FIRST, _LAST = -62_135_596_800_000, 253_402_300_799_999  # the years 1 and 9999
_COMPACT_DATE = r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])"
_DAYS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y"),
    *("%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y"),
    *("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y"),
)
_CLOCK = re.compile(r"(?i),?[ T](\d\d?)(:\d\d[\d:.,]*) ?([AP]M)? ?(?:UTC|GMT)?(Z|[+-][\d:]+)?$")


def times(batch: Batch, date_format: str | None) -> NDArray[np.int64]:
    """The batch's times, with NO_TIME where a cell is empty."""
    column = batch.columns["time"]
    rows = np.flatnonzero(~empty(column))
    result = np.full(len(column), NO_TIME)
    if len(rows):
        given = Batch({"time": take(column, rows)}, lambda row: batch.place(int(rows[row])))
        result[rows] = _given_times(given, date_format)
    return result


def _given_times(batch: Batch, date_format: str | None) -> NDArray[np.int64]:
    column = batch.columns["time"]
    if pa.types.is_temporal(column.type):
        with suppress(pa.ArrowException):
            return to_numpy(column.cast(pa.timestamp("ms", "UTC"), safe=False), np.int64)
    if not (is_text(column) or is_number(column)):
        batch.refuse(np.ones(len(column), bool), "time", "is not a time.")
    text = column.cast(pa.string())
    if date_format is None:
        for compact, pattern in (("", "%Y%m%d"), (r"[0-2]\d[0-5]\d[0-5]\d", "%Y%m%d%H%M%S")):
            if all(matches(cells, _COMPACT_DATE + compact).all() for cells in (text[:1], text)):
                return _one_by_one(batch, text, pattern)
        with suppress(pa.ArrowInvalid):
            instants = _milliseconds(to_numpy(text.cast(pa.float64()), np.float64))
            batch.refuse(~((instants >= _FIRST) & (instants <= _LAST)), "time", "is not a time.")
            return np.asarray(instants, np.int64)
        for zone in (None, "UTC"):
            with suppress(pa.ArrowInvalid):
                return np.asarray(to_numpy(text.cast(pa.timestamp("us", zone)), np.int64) // 1000)
    return _one_by_one(batch, text, date_format)


def _milliseconds(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """Seconds, or a smaller unit where seconds would be past the year 5000."""
    size = abs(counts)
    larger = [size < 1e11, size < 1e14, size < 1e17]
    with np.errstate(over="ignore"):
        return np.select(larger, [counts * 1e3, counts, counts / 1e3], counts / 1e6).round()


def _one_by_one(batch: Batch, text: pa.Array, date_format: str | None) -> NDArray[np.int64]:
    """The forms that PyArrow does not take, and mixtures: each distinct value is parsed once."""
    encoded = text.dictionary_encode()
    codes = to_numpy(encoded.indices, np.int32)
    instants = np.full(len(encoded.dictionary), NO_TIME)
    missing = matches(encoded.dictionary, MISSING)
    for code, value in enumerate(encoded.dictionary.to_pylist()):
        if missing[code]:
            continue
        readings = _readings(value, date_format)
        if len(readings) == 1:
            instants[code] = readings.pop()
            continue
        if readings:
            problem = "is ambiguous. Give its order, such as `date_format=%d/%m/%Y` or %m/%d/%Y."
        elif date_format:
            problem = f"is not a date of the form {quoted(date_format)} (see `date_format=`)."
        else:
            problem = "is not in seconds, milliseconds or ISO 8601. Give its `date_format=`, "
            problem += 'or leave times out with `columns={time: ""}`.'
        batch.refuse(codes == code, "time", problem)
    return instants.take(codes)


def _readings(text: str, date_format: str | None) -> set[int]:
    """Every instant that the text can mean."""
    if len(text) > 100:
        return set()
    if date_format:
        with suppress(ValueError, re.error):
            return {_instant(datetime.strptime(text, date_format))}
    if re.fullmatch(r"-?[0-9]{1,19}([.,][0-9]*)?", text) and not re.fullmatch(_COMPACT_DATE, text):
        return {int(_milliseconds(np.array([float(text.replace(",", "."))]))[0])}
    with suppress(ValueError):
        return {_instant(datetime.fromisoformat(text))}
    clock = "00:00"
    if found := _CLOCK.search(text):
        hour, rest, half, zone = found.groups("")
        hours = int(hour) % 12 + 12 * (half.upper() == "PM") if half else int(hour)
        text, clock = text[: found.start()], f"{hours:02}{rest}{zone.upper()}"
    with suppress(ValueError, re.error):
        days = _days(text, date_format)
        return {_instant(datetime.fromisoformat(f"{day}T{clock}")) for day in days}
    return set()


@lru_cache(maxsize=2**14)
def _days(text: str, date_format: str | None) -> frozenset[date]:
    days = set()
    for pattern in (date_format,) if date_format else _DAYS:
        with suppress(ValueError):
            days.add(datetime.strptime(text, pattern).date())
    return frozenset(days)


def _instant(moment: datetime) -> int:
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // timedelta(milliseconds=1)
