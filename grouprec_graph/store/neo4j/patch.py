"""The difference between a dataset as it is stored and as it should be."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from grouprec_graph.core import limits
from grouprec_graph.core.errors import quoted
from grouprec_graph.core.tables import NO_TIME
from grouprec_graph.store import merging
from grouprec_graph.store.neo4j import batches
from grouprec_graph.store.neo4j.connection import Query
from grouprec_graph.store.neo4j.figures import Properties
from grouprec_graph.store.neo4j.layout import EDGES, Layout, edges_of
from grouprec_graph.store.neo4j.snapshot import Snapshot


def _same(stored: Any, wanted: Any) -> bool:
    """Sums that writes have kept up differ by their rounding errors."""
    if isinstance(stored, float) and isinstance(wanted, float):
        return math.isclose(stored, wanted, rel_tol=1e-9, abs_tol=1e-6)
    return bool(stored == wanted)


def _changed(stored: dict[str, Properties], nodes: Iterable[Properties]) -> list[Properties]:
    """For each node that differs, its id and the properties that do."""
    rows = []
    for node in nodes:
        if (old := stored.get(node["id"], {})) == node:
            continue
        if row := {name: value for name, value in node.items() if not _same(old.get(name), value)}:
            rows.append(row | {"id": node["id"]})
    return rows


class Patch:
    """Groups' evenings are no part of it, and no group goes."""

    def __init__(self, stored: Snapshot, wanted: Layout) -> None:
        self.stored, self.wanted = stored, wanted
        self._old, self._new = stored.contents.tables, wanted.tables
        self._gone_users = sorted(stored.users.keys() - self._new.users)
        self._gone_items = sorted(stored.items.keys() - self._new.items)
        self.ratings = merging.difference(self._old, self._new)

    @cached_property
    def _users(self) -> list[Properties]:
        return _changed(self.stored.users, self.wanted.users())

    @cached_property
    def _items(self) -> list[Properties]:
        return _changed(self.stored.items, self.wanted.items())

    @cached_property
    def _edges(self) -> dict[str, list[tuple[str, str, Properties | None]]]:
        old, new = edges_of(self.stored.contents), edges_of(self.wanted.contents)
        return {
            kind: [
                (*pair, new[kind].get(pair))
                for pair in old[kind] | new[kind]
                if old[kind].get(pair) != new[kind].get(pair)
            ]
            for kind in EDGES
        }

    @cached_property
    def _header(self) -> Properties:
        stored, wanted = self.stored.header, self.wanted.header
        return {name: one for name, one in wanted.items() if not _same(getattr(stored, name), one)}

    @property
    def rebuilds(self) -> bool:
        """Whether a copy in memory cannot catch up with it node by node."""
        relearned = self.stored.contents.dictionary != self.wanted.contents.dictionary
        rescaled = self._header.keys() & {"low", "high"}
        return bool(self._gone_users or self._gone_items or relearned or rescaled)

    @property
    def empty(self) -> bool:
        marker = Layout(self.stored.contents).marker
        return not (self._header or marker != self.wanted.marker or next(self.queries(), None))

    @property
    def fits(self) -> bool:
        """Whether one transaction can hold it: the limits are those of an append."""
        same_evenings = self.stored.contents.history == self.wanted.contents.history
        if len(self.ratings) > limits.APPEND_ROWS or not same_evenings:
            return False
        nodes = [*self._users, *self._items]
        texts = self._new.ratings.take(self.ratings.given).review or ()
        return (
            len(self.ratings) + sum(map(len, self._edges.values())) <= limits.APPEND_ROWS
            and len(nodes) + len(self._gone_users) + len(self._gone_items) <= limits.APPEND_IDS
            and sum(len(text or "") for text in texts) <= limits.APPEND_CHARACTERS
            and sum(map(batches.size, nodes)) <= limits.PATCH_BYTES
        )

    def disagreements(self) -> Iterator[str]:
        """Where a patch to a dataset's own contents finds its figures wrong."""
        for name, wanted in self._header.items():
            yield f"The dataset's `{name}` is {getattr(self.stored.header, name)}, not {wanted}."
        for kind, rows in (("User", self._users), ("Item", self._items)):
            for row in rows:
                names = ", ".join(f"`{name}`" for name in row if name != "id")
                yield f"{kind} {quoted(row['id'])} is out of date in {names}."

    def queries(self) -> Iterator[Query]:
        """The statements that apply it to the graph, in order."""
        groups = [{"id": name} for name in self._new.groups if name not in self._old.groups]
        for kind, rows in (("users", self._users), ("items", self._items), ("groups", groups)):
            for some in batches.cut(rows, batches.size):
                yield f"write/put_{kind}", {"rows": some}
        for ratings in batches.cut(self._rating_rows(), lambda row: len(row[4] or "")):
            yield "write/ratings", {"rows": ratings}
        for kind, edges in self._edges.items():
            for part in batches.cut(edges):
                yield "write/edges", {"type": kind, "end": EDGES[kind], "rows": part}
        for users in batches.cut(self._gone_users):
            yield "write/delete_users", {"users": users}
        for keys in batches.cut(self.stored.items[item]["key"] for item in self._gone_items):
            yield "write/delete_items", {"keys": keys}

    def _rating_rows(self) -> Iterator[Sequence[Any]]:
        gone = self._old.ratings.take(self.ratings.removed)
        for user, item in zip(gone.user.tolist(), gone.item.tolist(), strict=True):
            key = self.stored.items[self._old.items[item]]["key"]
            yield self._old.users[user], key, None, None, None, None
        new = self._new.ratings.take(self.ratings.given).filled()
        yield from zip(
            [self._new.users[user] for user in new.user.tolist()],
            self.wanted.keys[new.item].tolist(),
            new.value.tolist(),
            np.where(new.time == NO_TIME, np.array(None), new.time).tolist(),
            [review or "" for review in new.review],
            [live or None for live in new.live.tolist()],
            strict=True,
        )
