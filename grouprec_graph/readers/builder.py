"""Checks tables from any source, and joins them into one `Tables`."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from grouprec_graph.core import limits
from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.read_options import ReadOptions
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import Report, Tables, Trust
from grouprec_graph.readers import cells, remarks
from grouprec_graph.readers.batches import Batch, Table
from grouprec_graph.readers.grids import refuse_totals
from grouprec_graph.readers.headers import GROUPS, ITEMS, RATINGS, TRUST, Kind, listed
from grouprec_graph.readers.numbering import Numbering
from grouprec_graph.readers.pairs import Pairs
from grouprec_graph.readers.ratings import RatingRows
from grouprec_graph.readers.sources import TABLES
from grouprec_graph.readers.times import times


class Builder:
    """Takes any number of tables, then `finish`es. Use it in a `with`."""

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self._counts: Counter[str] = Counter()
        self._notes: list[str] = []
        self._users, self._items = Numbering(), Numbering()
        self._ratings, self._trust = RatingRows(options, self._counts, self._notes), Pairs()
        self._titles: dict[str, str] = {}
        self._tags: dict[str, tuple[str, ...]] = {}
        self._years: dict[str, int] = {}
        self._links: dict[str, tuple[str, ...]] = {}
        self._described: set[str] = set()  # by the present table
        self._tables: list[tuple[Kind, Table]] = []
        self._owners: list[str] = []
        self._tags_are_split = False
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

    def add(self, kind: Kind, table: Table, owner: str | None = None) -> None:
        """`owner` is the name of the file: the user of ratings that have no column for one."""
        self._tables.append((kind, table))
        self._described.clear()
        self._notes += remarks.on_layout(kind, table)
        if kind is RATINGS and "user" not in table.roles and not table.rated:
            if owner is None or owner.lower() in TABLES:
                raise InputError(
                    f"{table.name} has no column of users. Add one, or name each person's file "
                    "after them."
                )
            self._owners.append(owner)
        adders: dict[str, Callable[[Batch], None]] = {
            RATINGS.name: partial(self._add_ratings, table),
            TRUST.name: self._add_trust,
            ITEMS.name: self._add_items,
            GROUPS.name: self._add_groups,
        }
        add_batch, row_name = adders[kind.name], kind.name.removesuffix("s")
        for batch in map(Batch.trimmed, table.batches):
            self._counts[f"{row_name} rows read"] += len(batch.columns[kind.required[-1]])
            add_batch(batch)

    def finish(self) -> Tables:
        remarks.check_named_columns(self._tables, self.options.columns)
        users, items = self._users.finish(), self._items.finish()
        names = [table.name for kind, table in self._tables if kind is RATINGS]
        name = f"{names[0]} and {len(names) - 1} more" if len(names) > 1 else "".join(names)
        ratings, scale = self._ratings.finish(name or None)
        seen, trust = self._ratings.seen(ratings, users, items), self._finish_trust()
        groups = {name: sorted(members) for name, members in sorted(self.groups.items())}
        if self._owners:
            self._notes.append(f"The users are named after their files: {listed(self._owners)}.")
        if known := self._titles.keys() | self._tags.keys():
            rated = np.zeros(len(items), bool)
            rated[ratings.item] = True
            self._notes += remarks.on_strangers(known, list(compress(items, rated)))
        if not self._tags_are_split:
            self._notes += remarks.on_unsplit(self._tags.values())
        for what, ids in (("users", users), ("items", items), ("groups", list(groups))):
            self._notes += remarks.on_lookalikes(what, ids)
        report = Report({what: n for what, n in self._counts.items() if n}, self._notes)
        described = trust, self._titles, self._tags, groups, report, self._years, self._links
        return Tables(users, items, ratings, scale, *described, seen=seen)

    def _add_ratings(self, table: Table, batch: Batch) -> None:
        if "user" not in batch.columns:
            refuse_totals(batch, "item")
            owner = pa.array([self._owners[-1]] * len(batch.columns["item"]), pa.string())
            batch = replace(batch, columns={**batch.columns, "user": owner})
        users = self._users.add(cells.ids(batch, "user"))
        self._ratings.add(table, batch, users, self._items.add(cells.ids(batch, "item")))

    def _add_trust(self, batch: Batch) -> None:
        ends = [self._users.add(cells.ids(batch, role)) for role in ("truster", "trustee")]
        at = times(batch, self.options.date_format) if "time" in batch.columns else None
        self._trust.add(ends[0], ends[1], self._weights(batch), at)

    def _weights(self, batch: Batch) -> NDArray[np.float64]:
        """Weights on 0 to 1. On a signed scale trust starts at 0, so distrust stays negative."""
        if "weight" not in batch.columns:
            return np.ones(len(batch.columns["truster"]))
        weights = cells.numbers(batch, "weight")
        scale = Scale(*self.options.trust_scale or (0, 1))
        problem = f"is outside {scale}. Give the weights' range with `trust_scale=(LOW, HIGH)`."
        batch.refuse((weights < scale.low) | (weights > scale.high), "weight", problem)
        neutral = max(scale.low, 0)
        return (weights - neutral) / (scale.high - neutral)

    def _add_items(self, batch: Batch) -> None:
        ids = cells.ids(batch, "item")
        self._items.add(ids)
        titles, tags, years, links = (
            cells.texts(batch, role, limits.TITLE_CHARACTERS)
            if role in batch.columns
            else [None] * len(ids)
            for role in ("title", "tags", "year", "imdb")
        )
        rows = zip(ids.to_pylist(), titles, tags, years, links, strict=True)
        for item, title, text, year, imdb in rows:
            self._counts["repeated items merged"] += item in self._described
            self._described.add(item)
            if title:
                self._titles[item] = title
            if split := cells.tags(text or ""):
                self._tags[item] = split
                self._tags_are_split |= split != (text,)
            if link := cells.imdb_link(imdb):
                self._links[item] = (link,)
            if found := cells.year(year):
                self._years[item] = found
            elif year:
                self._counts["years not understood and left out"] += 1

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

    def _finish_trust(self) -> Trust:
        edges, empty, repeated = self._trust.merge()
        own, distrust = edges.user == edges.item, edges.value <= 0
        self._counts["trust rows with an empty weight dropped"] = empty
        self._counts["repeated trust edges merged"] = repeated
        self._counts["self-trust edges dropped"] = int(own.sum())
        self._counts["edges of distrust or zero trust dropped"] = int((distrust & ~own).sum())
        keep = ~own & ~distrust
        return Trust(edges.user[keep], edges.item[keep], edges.value[keep])
