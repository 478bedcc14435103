"""A load's transactions, of which one in each lane runs at a time."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import count, cycle
from typing import Any, TypeVar

from grouprec_graph.core.errors import ConflictError
from grouprec_graph.store.neo4j.connection import Connection, Query, Run

T = TypeVar("T")
ITEMS, MAIN, SECOND = "items", "main", "second"


class Lanes:
    def __init__(self, connection: Connection, generation: int) -> None:
        self._connection, self._generation = connection, generation
        self._narrow = False

    def write(self, work: Callable[[Run], T], lane: str = MAIN) -> T:
        """One transaction. Once one has been retried, as after a deadlock, SECOND is closed."""
        tries = count()

        def held(run: Run) -> T:
            run = partial(run, generation=self._generation)
            if next(tries):
                self._narrow = True
            if not run("load/hold", lane=MAIN if self._narrow and lane == SECOND else lane):
                raise ConflictError("Another load took over from this one. Nothing was changed.")
            return work(run)

        return self._connection.write(held)

    def write_edges(self, batches: Iterable[Query], advance: Callable[[int], None]) -> None:
        """Neo4j links edges into their nodes as it commits, and two such commits can deadlock.

        So commits take turns, while the other lane makes the next batch's edges.
        """

        def send(name: str, columns: dict[str, Any], run: Run) -> int:
            run(name, **columns)
            run("load/take_lock", name="commit")
            return len(columns["from"])

        begun: deque[Future[int]] = deque()
        with ThreadPoolExecutor(2) as pool:
            for batch, lane in zip(batches, cycle([MAIN, SECOND])):
                if len(begun) == 2:
                    advance(begun.popleft().result())
                begun.append(pool.submit(self.write, partial(send, *batch), lane))
            for one in begun:
                advance(one.result())
