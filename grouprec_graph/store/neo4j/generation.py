"""Writing a whole dataset under a new generation, which nobody sees until it is switched to."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import chain, count
from typing import Any

import numpy as np

from grouprec_graph.core.arrays import Ints
from grouprec_graph.core.errors import ConflictError
from grouprec_graph.core.progress import Progress
from grouprec_graph.core.tables import NO_TIME
from grouprec_graph.store.neo4j import batches, groups
from grouprec_graph.store.neo4j.connection import Query, Run
from grouprec_graph.store.neo4j.figures import Properties
from grouprec_graph.store.neo4j.layout import EDGES, Layout, edges_of
from grouprec_graph.store.neo4j.lease import Lease

WRITERS = 2  # transactions at a time: one makes its changes while the other commits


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


def _known(values: Any, missing: Any) -> list[Any]:
    """A column for Cypher, with null in the gaps."""
    return list(np.where(missing, np.array(None), values).tolist())


def _present(properties: Properties) -> Properties:
    return {name: value for name, value in properties.items() if value is not None}


class Generation:
    def __init__(self, lease: Lease, layout: Layout) -> None:
        self._lease, self._layout, self._tables = lease, layout, layout.tables
        self._writers = WRITERS

    def write(self, progress: Progress) -> None:
        """Write everything, and count it."""
        layout, edges = self._layout, edges_of(self._layout.contents)
        self._send("load/begin", {"dataset": self._lease.dataset, "marker": layout.marker})
        sizes = {name: layout.header[name] for name in ("users", "items", "ratings", "trust")}
        total = sum(sizes.values()) - sizes["trust"] + sum(map(len, edges.values()))
        with progress.task("Writing to Neo4j", total + len(self._tables.groups)) as advance:
            users = self._nodes("users", layout.users(), advance)
            items = self._nodes("items", layout.items(), advance)
            named = self._nodes("groups", ({"id": name} for name in self._tables.groups), advance)
            nodes = {
                "RecUser": (self._tables.users, users),
                "RecItem": (self._tables.items, items),
                "RecGroup": (list(self._tables.groups), named),
            }
            others = (self._edges(kind, edges[kind], nodes) for kind in EDGES if edges[kind])
            for (_, sent), _ in self._send_all(chain(*others, self._ratings(users, items))):
                advance(len(sent["from"]))
        for name, evenings in layout.contents.history.items():
            self._write(partial(groups.add_evenings, group=name, evenings=evenings))
        if (stored := self._send("load/count", {})[0].data()) != sizes:
            raise ConflictError(f"Neo4j holds {stored} of a load of {sizes}. Nothing was changed.")

    def _write[T](self, work: Callable[[Run], T]) -> T:
        """Once a transaction has been retried, as after a deadlock, the rest go one at a time."""
        tries = count()

        def attempt(run: Run) -> T:
            if next(tries):
                self._writers = 1
            return work(partial(run, generation=self._lease.holder, revision=None))

        return self._lease.write(attempt)

    def _send(self, name: str, parameters: dict[str, Any]) -> list[Any]:
        return self._write(lambda run: run(name, **parameters))

    def _send_all(self, queries: Iterable[Query]) -> Iterator[tuple[Query, list[Any]]]:
        """Each query with its rows, in order."""
        begun: deque[tuple[Query, Future[list[Any]]]] = deque()
        with ThreadPoolExecutor(WRITERS) as pool:
            for query in queries:
                while len(begun) >= self._writers:
                    sent, reply = begun.popleft()
                    yield sent, reply.result()
                begun.append((query, pool.submit(self._send, *query)))
            for sent, reply in begun:
                yield sent, reply.result()

    def _nodes(
        self, kind: str, rows: Iterable[Properties], advance: Callable[[int], None]
    ) -> list[str]:
        """Returns their element ids."""
        stamped = (_present(row) | {"generation": self._lease.holder} for row in rows)
        queries = ((f"load/{kind}", {"rows": some}) for some in batches.cut(stamped, batches.size))
        nodes = []
        for _, [[made]] in self._send_all(queries):
            nodes += made
            advance(len(made))
        return nodes

    def _ratings(self, users: list[str], items: list[str]) -> Iterator[Query]:
        """Along the more numerous side, so that a batch touches few nodes."""
        ratings = self._tables.ratings
        time, live = ratings.time, ratings.live
        side = ratings.item if len(items) > len(users) else ratings.user
        order, sizes = side.argsort(kind="stable"), np.zeros(len(ratings), np.int64)
        if reviews := ratings.review:
            sizes += [len(review or "") for review in reviews]
        for batch in batches.slices(sizes[order]):
            rows = order[batch]
            columns = _ends(users, ratings.user[rows], items, ratings.item[rows]) | {
                "values": ratings.value[rows].tolist(),
                "times": [] if time is None else _known(time[rows], time[rows] == NO_TIME),
                "reviews": [reviews[at] for at in rows.tolist()] if reviews else [],
                "live": [] if live is None else _known(True, ~live[rows]),
            }
            yield "load/ratings", columns

    def _edges(
        self,
        kind: str,
        edges: dict[tuple[str, str], Properties],
        nodes: dict[str, tuple[list[str], list[str]]],
    ) -> Iterator[Query]:
        """`nodes` has the ids and the element ids for each label."""
        (user_ids, users), (other_ids, others) = nodes["RecUser"], nodes[EDGES[kind]]
        user_at, other_at = ({one: at for at, one in enumerate(x)} for x in (user_ids, other_ids))
        for some in batches.cut(edges):
            source, target = np.array([(user_at[user], other_at[other]) for user, other in some]).T
            given = {"type": kind, "properties": [_present(edges[pair]) for pair in some]}
            yield "load/edges", _ends(users, source, others, target) | given
