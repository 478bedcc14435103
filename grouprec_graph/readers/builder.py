"""Checks tables from any source, and joins them into one `Tables`."""

from collections import Counter
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from grouprec_graph.core import limits
from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.read_options import ReadOptions
from grouprec_graph.core.scale import LIKES, Scale
from grouprec_graph.core.tables import Ratings, Report, Tables, Trust
from grouprec_graph.readers import cells, remarks
from grouprec_graph.readers.batches import Batch, Table
from grouprec_graph.readers.headers import GROUPS, ITEMS, RATINGS, TRUST, Kind
from grouprec_graph.readers.numbering import Numbering
from grouprec_graph.readers.pairs import Pairs
from grouprec_graph.readers.times import times

_YEAR = 365 * 86_400  # seconds


class Builder:
    """Takes at most one table of each kind, then `finish`es. Use it in a `with`."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._scale = None if options.scale is None else Scale(*options.scale)
        self._users, self._items = Numbering(), Numbering()
        self._ratings, self._trust = Pairs(), Pairs()
        self._titles: dict[str, str] = {}
        self._tags: dict[str, tuple[str, ...]] = {}
        self._described: set[str] = set()
        self._tables: dict[str, Table] = {}
        self._counts: Counter[str] = Counter()
        self._notes: list[str] = []
        self.groups: dict[str, dict[str, None]] = {}  # groups and members, in file order

    def __enter__(self) -> Self:
        # PyArrow's own allocator keeps tens of megabytes that the rest of the process cannot use.
        self._pool = pa.default_memory_pool()
        pa.set_memory_pool(pa.system_memory_pool())
        return self

    def __exit__(self, *_: object) -> None:
        pa.set_memory_pool(self._pool)

    def known_items(self) -> set[str]:
        return self._items.known()

    def add(self, kind: Kind, table: Table) -> None:
        self._tables[kind.name] = table
        self._notes += remarks.on_layout(kind, table)
        add_batch, row_name = {
            RATINGS.name: (self._add_ratings, "rating"),
            TRUST.name: (self._add_trust, "trust"),
            ITEMS.name: (self._add_items, "item"),
            GROUPS.name: (self._add_groups, "group"),
        }[kind.name]
        for batch in map(Batch.trimmed, table.batches):
            self._counts[f"{row_name} rows read"] += len(batch.columns[kind.required[0]])
            add_batch(batch)

    def finish(self) -> Tables:
        remarks.check_named_columns(self._tables, self._options.columns)
        users, items = self._users.finish(), self._items.finish()
        ratings = self._finish_ratings()
        scale = self._scale or self._scale_from(ratings)
        trust = self._finish_trust()
        groups = {name: sorted(members) for name, members in sorted(self.groups.items())}
        for what, ids in (("users", users), ("items", items), ("groups", list(groups))):
            self._notes += remarks.on_lookalikes(what, ids)
        report = Report({what: n for what, n in self._counts.items() if n}, self._notes)
        return Tables(users, items, ratings, scale, trust, self._titles, self._tags, groups, report)

    def _add_ratings(self, batch: Batch) -> None:
        self._ratings.first.append(self._users.add(cells.ids(batch, "user")))
        self._ratings.second.append(self._items.add(cells.ids(batch, "item")))
        if "rating" not in batch.columns:
            values = np.ones(len(batch.columns["user"]))
        else:
            values = cells.numbers(batch, "rating")
            if scale := self._scale:
                outside = (values < scale.low) | (values > scale.high)
                batch.refuse(outside, "rating", f"is outside the scale, {scale} (see --scale).")
        self._ratings.value.append(values)
        if "time" in batch.columns:
            self._ratings.time.append(times(batch, self._options.date_format))
        if "review" in batch.columns:
            self._ratings.review += cells.texts(batch, "review", limits.REVIEW_CHARACTERS)

    def _add_trust(self, batch: Batch) -> None:
        self._trust.first.append(self._users.add(cells.ids(batch, "truster")))
        self._trust.second.append(self._users.add(cells.ids(batch, "trustee")))
        self._trust.value.append(self._weights(batch))
        if "time" in batch.columns:
            self._trust.time.append(times(batch, self._options.date_format))

    def _weights(self, batch: Batch) -> NDArray[np.float64]:
        """Weights on 0 to 1. On a signed scale trust starts at 0, so distrust stays negative."""
        if "weight" not in batch.columns:
            return np.ones(len(batch.columns["truster"]))
        weights = cells.numbers(batch, "weight")
        scale = Scale(*self._options.trust_scale or (0, 1))
        problem = f"is outside {scale}. Give the weights' range with --trust-scale LOW HIGH."
        batch.refuse((weights < scale.low) | (weights > scale.high), "weight", problem)
        neutral = max(scale.low, 0)
        return (weights - neutral) / (scale.high - neutral)

    def _add_items(self, batch: Batch) -> None:
        ids = cells.ids(batch, "item")
        self._items.add(ids)
        titles, tags = (
            cells.texts(batch, role, limits.TITLE_CHARACTERS)
            if role in batch.columns
            else [None] * len(ids)
            for role in ("title", "tags")
        )
        for item, title, text in zip(ids.to_pylist(), titles, tags, strict=True):
            self._counts["repeated items merged"] += item in self._described
            self._described.add(item)
            if title:
                self._titles[item] = title
            if split := cells.tags(text or ""):
                self._tags[item] = split

    def _add_groups(self, batch: Batch) -> None:
        names, users = cells.ids(batch, "group"), cells.ids(batch, "user")
        self._users.add(users)
        for row, (name, user) in enumerate(zip(names.to_pylist(), users.to_pylist(), strict=True)):
            members = self.groups.setdefault(name, {})
            self._counts["repeated members merged"] += user in members
            members[user] = None
            if len(members) > limits.GROUP_SIZE:
                what = f"members in group {quoted(name)} ({batch.place(row)})"
                limits.check(what, len(members), limits.GROUP_SIZE)

    def _finish_ratings(self) -> Ratings:
        ratings, empty, repeated = self._ratings.merge()
        self._counts.update({"empty ratings dropped": empty, "repeated ratings merged": repeated})
        table = self._tables.get(RATINGS.name)
        if table and not len(ratings) and not self._scale:
            raise InputError(f"{table.name} holds no ratings. To start with none, give --scale.")
        if table and "rating" not in table.roles and not table.rated:
            if self._scale not in (None, LIKES):
                raise InputError(
                    f"{table.name} has no rating column, so it holds likes, which do not fit the "
                    f"scale {self._scale}. Leave out --scale, or use --column rating=HEADER."
                )
            self._scale = LIKES
            self._notes.append("There is no rating column, so each row is a like.")
        if ratings.time is not None and 0 <= ratings.time.max() < 1000 * _YEAR:
            self._notes.append(
                "The times, read as seconds since 1970, all fall in 1970. "
                "If they are a spreadsheet's day numbers, save them as dates."
            )
        return ratings

    def _scale_from(self, ratings: Ratings) -> Scale:
        if not len(ratings):
            return LIKES
        scale = Scale(float(ratings.value.min()), float(ratings.value.max()))
        if scale.low > 10 * _YEAR:
            raise InputError(
                f"{self._tables[RATINGS.name].name}: the ratings run from {scale} and look like "
                "times. Name the columns with --column, or confirm them with --scale."
            )
        self._refuse_outlier(ratings, scale)
        if scale.likes_only and scale.low <= 0:
            raise InputError(
                f"{self._tables[RATINGS.name].name}: every rating is {scale.low:g}, so the scale "
                "cannot be told. Give it with --scale."
            )
        self._notes.append(
            f"Every rating is {scale.low:g}, so each counts as a like. --scale sets a scale."
            if scale.likes_only
            else f"The scale, {scale}, comes from the data. --scale sets another."
        )
        return scale

    def _refuse_outlier(self, ratings: Ratings, scale: Scale) -> None:
        """A 45 typed for 4.5, or a 99 that stands for no answer, must not set the scale."""
        values = ratings.value
        far = (values < -10) | (values > 10)
        if not far.any():
            far = values == scale.high
        count = int(far.sum())
        if len(values) < 20 or count > max(3, len(values) // 100):
            return
        low = values.min(initial=scale.high, where=~far)
        high = values.max(initial=scale.low, where=~far)
        if 0 < 4 * high < abs(values[far]).min():
            which = "one rating is" if count == 1 else f"{count} ratings are as far out as"
            raise InputError(
                f"{self._tables[RATINGS.name].name}: {which} {max(values[far], key=abs):g}, and "
                f"the others run from {low:g} to {high:g}. For a slip, --scale {low:g} {high:g} "
                "finds the line. Otherwise give the whole scale with --scale."
            )

    def _finish_trust(self) -> Trust:
        edges, empty, repeated = self._trust.merge()
        own, distrust = edges.user == edges.item, edges.value <= 0
        self._counts["trust rows with an empty weight dropped"] = empty
        self._counts["repeated trust edges merged"] = repeated
        self._counts["self-trust edges dropped"] = int(own.sum())
        self._counts["edges of distrust or zero trust dropped"] = int((distrust & ~own).sum())
        keep = ~own & ~distrust
        return Trust(edges.user[keep], edges.item[keep], edges.value[keep])
