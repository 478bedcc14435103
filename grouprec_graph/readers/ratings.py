"""The ratings of one or more tables: stars, verdicts such as "like", counts, or bare likes."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from grouprec_graph.core import limits
from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.read_options import ReadOptions
from grouprec_graph.core.scale import LIKES, VERDICTS, Scale
from grouprec_graph.core.tables import Ratings
from grouprec_graph.readers import cells, scales
from grouprec_graph.readers.batches import Batch, Mask, Table
from grouprec_graph.readers.headers import COUNT_HEADERS, fold
from grouprec_graph.readers.numbering import Codes
from grouprec_graph.readers.pairs import Pairs
from grouprec_graph.readers.times import times

_YEAR = 365 * 86_400  # seconds


class RatingRows:
    """Takes batches, then `finish`es. It adds to the report's `counts` and `notes`."""

    def __init__(self, options: ReadOptions, counts: Counter[str], notes: list[str]) -> None:
        self._options, self._counts, self._notes = options, counts, notes
        self._scale = None if options.scale is None else Scale(*options.scale)
        self._pairs = Pairs()
        self._blank: list[tuple[Codes, Codes, Mask]] = []
        self._tables: dict[str, str] = {}  # for each way of rating, the first table that has it

    def add(self, table: Table, batch: Batch, users: Codes, items: Codes) -> None:
        values = self._values(table, batch)
        if not (table.rated or self._options.counts) and (gaps := np.isnan(values)).any():
            self._blank.append((users, items, gaps))
        at = times(batch, self._options.date_format) if "time" in batch.columns else None
        has_text = "review" in batch.columns
        text = cells.texts(batch, "review", limits.REVIEW_CHARACTERS) if has_text else None
        self._pairs.add(users, items, values, at, text)

    def _values(self, table: Table, batch: Batch) -> NDArray[np.float64]:
        options, scale = self._options, self._scale
        if "rating" not in batch.columns:
            self._tables.setdefault("likes", table.name)
            return np.ones(len(batch.columns["item"]))
        if (values := cells.verdicts(batch)) is not None:
            self._tables.setdefault("verdicts", table.name)
            return values
        values = cells.numbers(batch, "rating")
        if options.unrated is not None:
            values = np.where(values == options.unrated, np.nan, values)
        if options.counts:
            batch.refuse(values < 0, "rating", "is negative, so it is no count.")
            self._tables.setdefault("likes", table.name)
            return np.where(values > 0, 1.0, np.nan)
        if scale and (outside := (values < scale.low) | (values > scale.high)).any():
            hint = f'If it means "not rated", use `unrated={values[outside][0]:g}`.'
            batch.refuse(outside, "rating", f"is outside the scale, {scale}. {hint}")
        at = table.roles.get("rating")
        if (
            not scale
            and table.header
            and at is not None
            and fold(table.header[at]) in COUNT_HEADERS
        ):
            under = quoted(table.header[at])
            raise InputError(
                f"{table.name}: the values under {under} look like counts. {scales.COUNTS}"
            )
        if not np.isnan(values).all():
            self._tables.setdefault("numbers", table.name)
        return values

    def finish(self, name: str | None) -> tuple[Ratings, Scale]:
        """`name` is that of the tables, or None if there was none."""
        ratings, empty, repeated = self._pairs.merge()
        self._counts.update({"empty ratings dropped": empty, "repeated ratings merged": repeated})
        if name and not len(ratings) and not self._scale:
            raise InputError(f"{name} holds no ratings. To start with none, give `scale=`.")
        if ratings.time is not None and 0 <= ratings.time.max() < 1000 * _YEAR:
            self._notes.append(
                "The times, read as seconds since 1970, all fall in 1970. "
                "If they are a spreadsheet's day numbers, save them as dates."
            )
        return ratings, self._scale_of(name or "", ratings)

    def _scale_of(self, name: str, ratings: Ratings) -> Scale:
        if len(self._tables) > 1:
            mixed = " and ".join(f"{table} holds {what}" for what, table in self._tables.items())
            raise InputError(f"{mixed}. One dataset cannot have both.")
        if "numbers" not in self._tables and self._tables:
            [what] = self._tables
            scale = LIKES if what == "likes" else VERDICTS
            if self._scale not in (None, scale):
                raise InputError(
                    f"{name} holds {what}, which do not fit the scale {self._scale}. "
                    "Leave out `scale=`, or name the ratings with `columns={rating: HEADER}`."
                )
            self._notes.append(
                "A like is read as 1, and a dislike as 0."
                if what == "verdicts"
                else "Each count above 0 is a like."
                if self._options.counts
                else "There is no rating column, so each row is a like."
            )
            return scale
        if self._scale or not len(ratings):
            return self._scale or LIKES
        scale = scales.scale_of(name, ratings.value)
        self._notes.append(
            f"Every rating is {scale.low:g}, so each counts as a like. `scale=` sets a scale."
            if scale.likes_only
            else f"The scale, {scale}, comes from the data. `scale=` sets another."
        )
        return scale

    def seen(
        self, ratings: Ratings, users: list[str], items: list[str]
    ) -> dict[str, tuple[str, ...]]:
        """A row with no rating says that its user has seen its item.

        It says no such thing in a table that has a row for every pair, as a melted grid does.
        """
        if not self._blank:
            return {}
        width = len(items)
        blank = [
            user[gaps].astype(np.int64) * width + item[gaps] for user, item, gaps in self._blank
        ]
        pairs = np.setdiff1d(
            np.concatenate(blank), ratings.user.astype(np.int64) * width + ratings.item
        )
        who, what = np.divmod(pairs, width)
        sides = len(np.union1d(who, ratings.user)), len(np.union1d(what, ratings.item))
        if min(sides) > 1 and sides[0] * sides[1] == len(pairs) + len(ratings):
            self._notes.append("Every pair has a row, so one with no rating is not taken as seen.")
            return {}
        self._counts["unrated items marked as seen"] = len(pairs)
        seen: dict[str, list[str]] = {}
        for user, item in zip(who.tolist(), what.tolist(), strict=True):
            seen.setdefault(users[user], []).append(items[item])
        return {user: tuple(ids) for user, ids in seen.items()}
