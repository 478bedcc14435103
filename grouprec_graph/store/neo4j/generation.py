"""Writing a whole dataset under a new generation, which nobody sees until it is switched to."""

import secrets
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np

from grouprec_graph.core.arrays import Floats, Ints, offsets, ratio, totals
from grouprec_graph.core.contents import FORMAT, Contents
from grouprec_graph.core.errors import ConflictError
from grouprec_graph.core.graph import approval, lot
from grouprec_graph.core.progress import Progress
from grouprec_graph.core.tables import NO_TIME
from grouprec_graph.core.titles import fold
from grouprec_graph.store.neo4j import groups, profiles
from grouprec_graph.store.neo4j.connection import Connection, Query
from grouprec_graph.store.neo4j.lanes import ITEMS, MAIN, Lanes

BATCH = 10_000  # rows; larger ones outlive Neo4j's young generation
BATCH_BYTES = 8 * 2**20
TAG_BYTES = 50  # what the server needs for a string, beside its characters


def folded_tags(tags: Sequence[str] | None) -> list[str] | None:
    return [tag.casefold() for tag in tags] if tags else None


def _batches(sizes: Ints) -> Iterator[slice]:
    """Runs of rows, bounded in number and in their total size."""
    ends, start = offsets(sizes), 0
    while start < len(sizes):
        stop = int(ends.searchsorted(ends[start] + BATCH_BYTES, "right")) - 1
        stop = min(max(stop, start + 1), start + BATCH)
        yield slice(start, stop)
        start = stop


def _ends(sources: list[str], source: Ints, targets: list[str], target: Ints) -> dict[str, Any]:
    """The distinct nodes at each end of some edges, and each edge's positions among them."""
    (starts, start), (stops, stop) = (
        np.unique(end, return_inverse=True) for end in (source, target)
    )
    return {
        "sources": [sources[at] for at in starts.tolist()],
        "targets": [targets[at] for at in stops.tolist()],
        "from": start.tolist(),
        "to": stop.tolist(),
    }


class Generation:
    """`inferred` has each rating as read from its review, or NaN. It needs a dictionary."""

    def __init__(self, connection: Connection, contents: Contents, inferred: Floats | None) -> None:
        self._connection, self._contents, self._inferred = connection, contents, inferred
        self._tables, self.number = contents.tables, secrets.randbits(34)
        self._lanes = Lanes(connection, self.number)

    def write(self, progress: Progress) -> dict[str, Any]:
        """Write everything, count it, and return the header that describes it."""
        tables, dictionary = self._tables, self._contents.dictionary
        marker = {"generation": self.number, "format": FORMAT}
        self._connection.write(lambda run: run("load/begin", **marker, dictionary=dictionary))
        sizes = {
            name: len(getattr(tables, name)) for name in ("users", "items", "ratings", "trust")
        }
        with progress.task("Writing to Neo4j", sum(sizes.values())) as self._advance:
            self._write_graph()
        stored = self._lanes.write(lambda run: run("load/count"))[0].data()
        if stored != sizes:
            raise ConflictError(f"Neo4j holds {stored} of a load of {sizes}. Nothing was changed.")
        scale, total = tables.scale, float(tables.ratings.value.sum())
        rest = {"low": scale.low, "high": scale.high, "total": total, "keys": len(tables.items)}
        return marker | sizes | rest | {"learned": dictionary is not None}

    def _write_graph(self) -> None:
        """Items are written beside the rest, in a lane of their own."""
        titles, tags = self._tables.titles, self._tables.tags
        sizes = [
            2
            * (
                len(titles.get(name, name))
                + sum(len(tag) + TAG_BYTES for tag in tags.get(name, ()))
            )
            for name in self._tables.items
        ]
        lane = ThreadPoolExecutor(1)
        try:
            made = lane.map(self._write_items, _batches(np.array(sizes, np.int64)))
            users = self._write_users()
            edges = chain(self._trust(users), self._ratings(users, made))
            self._lanes.write_edges(edges, self._advance)
            deque(made, 0)  # items that nobody has rated
        finally:
            lane.shutdown(cancel_futures=True)
        self._write_groups()

    def _send(self, name: str, rows: slice, **columns: Any) -> list[str]:
        """Write one batch of nodes, and return them."""
        lane = ITEMS if name == "items" else MAIN
        [[made]] = self._lanes.write(lambda run: run(f"load/{name}", **columns), lane)
        self._advance(rows.stop - rows.start)
        return list(made)

    @cached_property
    def _item_figures(self) -> tuple[Ints, Floats, Ints]:
        tables = self._tables
        item, value, count = tables.ratings.item, tables.ratings.value, len(tables.items)
        approvals = totals(item, approval(value, tables.scale), count).astype(np.int64)
        return np.bincount(item, minlength=count), totals(item, value, count), approvals

    def _write_items(self, rows: slice) -> list[str]:
        tables, (raters, sums, approvals) = self._tables, self._item_figures
        ids = tables.items[rows]
        titles = [tables.titles.get(name) for name in ids]
        tags = [tables.tags.get(name) or None for name in ids]
        return self._send(
            "items",
            rows,
            ids=ids,
            first=rows.start,
            raters=raters[rows].tolist(),
            totals=sums[rows].tolist(),
            approvals=approvals[rows].tolist(),
            titles=titles,
            folded=[fold(title or name) for name, title in zip(ids, titles, strict=True)],
            tags=tags,
            foldedTags=list(map(folded_tags, tags)),
        )

    def _write_users(self) -> list[str]:
        tables, ratings, nodes = self._tables, self._tables.ratings, []
        counts = np.bincount(ratings.user, minlength=len(tables.users))
        means = ratio(np.bincount(ratings.user, ratings.value, len(counts)), counts)
        linked = {*tables.trust.truster.tolist(), *tables.trust.trustee.tolist()}
        bounds = offsets(counts).tolist()

        def cut(packed: bytes, rows: slice, width: int) -> list[bytes]:
            ends = [
                width * (end - bounds[rows.start]) for end in bounds[rows.start : rows.stop + 1]
            ]
            return [packed[start:stop] for start, stop in pairwise(ends)]

        for rows in _batches(counts * 2 * profiles.RATING.itemsize):
            run, inferred = slice(bounds[rows.start], bounds[rows.stop]), []
            packed = profiles.pack(ratings.item[run], ratings.value[run])
            if self._inferred is not None:
                read = np.where(
                    np.isnan(self._inferred[run]), ratings.value[run], self._inferred[run]
                )
                inferred = cut(read.astype(profiles.INFERRED).tobytes(), rows, read.itemsize)
            ids = tables.users[rows]
            nodes += self._send(
                "users",
                rows,
                ids=ids,
                counts=counts[rows].tolist(),
                means=_known(means[rows], np.isnan(means[rows])),
                profiles=cut(packed, rows, profiles.RATING.itemsize),
                inferred=inferred,
                lots=[
                    lot(name) if at in linked else None for at, name in enumerate(ids, rows.start)
                ],
            )
        return nodes

    def _ratings(self, users: list[str], made: Iterator[list[str]]) -> Iterator[Query]:
        """Along the more numerous side, so that a batch touches few nodes, as items are `made`."""
        ratings, read, time = self._tables.ratings, self._inferred, self._tables.ratings.time
        side = ratings.item if len(self._tables.items) > len(users) else ratings.user
        order, sizes = side.argsort(kind="stable"), np.zeros(len(ratings), np.int64)
        if reviews := ratings.review:
            sizes += [len(review or "") for review in reviews]
        items: list[str] = []
        for batch in _batches(sizes[order]):
            rows = order[batch]
            while len(items) <= ratings.item[rows].max():
                items += next(made)
            columns = _ends(users, ratings.user[rows], items, ratings.item[rows]) | {
                "values": ratings.value[rows].tolist(),
                "times": [] if time is None else _known(time[rows], time[rows] == NO_TIME),
                "reviews": [reviews[at] for at in rows.tolist()] if reviews else [],
                "inferred": [] if read is None else _known(read[rows], np.isnan(read[rows])),
            }
            yield "load/ratings", columns

    def _trust(self, users: list[str]) -> Iterator[Query]:
        trust = self._tables.trust
        for rows in _batches(np.zeros(len(trust), np.int64)):
            ends = _ends(users, trust.truster[rows], users, trust.trustee[rows])
            yield "load/trust", ends | {"weights": trust.weight[rows].tolist()}

    def _write_groups(self) -> None:
        left = iter(self._tables.groups.items())
        while some := dict(islice(left, 200)):
            self._lanes.write(partial(groups.add_members, groups=some))
        for name, evenings in self._contents.history.items():
            self._lanes.write(partial(groups.add_evenings, group=name, evenings=evenings))


def _known(values: Floats | Ints, missing: Any) -> list[Any]:
    """A column for Cypher, with null in the gaps."""
    return list(np.where(missing, np.array(None), values).tolist())
