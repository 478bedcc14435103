"""A stored dataset's copy in memory, which catches up with every write before it answers."""

import threading
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from grouprec_graph.core.arrays import Floats
from grouprec_graph.core.errors import NotFoundError
from grouprec_graph.core.graph import Graph
from grouprec_graph.store.memory import MemoryGraph
from grouprec_graph.store.memory.shared import Shared
from grouprec_graph.store.neo4j import copying
from grouprec_graph.store.neo4j.graph import Neo4jGraph
from grouprec_graph.store.neo4j.header import Header
from grouprec_graph.store.neo4j.reading import Reader


def _shortfall(graph: MemoryGraph) -> Floats:
    """What the copy lacks of the header's counts: nothing, unless other Cypher has deleted."""
    stated = graph.summary
    return np.subtract((stated.users, stated.ratings, stated.total), graph.counted())


class Replica:
    def __init__(self, dataset: Reader) -> None:
        self._dataset = dataset
        self._read_anew()
        self._checking = threading.Lock()
        self._checks = 0
        self._failure: Exception | None = None

    def read[T](self, question: Callable[[Graph], T], check: bool = True) -> T:
        if check:
            self.catch_up()
        return self._graph.read(question)

    def lag(self) -> int:
        own, stored = self._header, self._dataset.header()
        return abs(stored.revision - own.revision) if own else 1

    def catch_up(self) -> None:
        """Take over every write that ended before this call. Waiting threads share one check."""
        seen = self._checks
        with self._checking:
            if self._checks == seen:
                self._checks += 1
                try:
                    self._failure = None
                    self._check()
                except BaseException as error:
                    self._failure = error if isinstance(error, Exception) else InterruptedError()
                    raise
            elif self._failure:
                raise self._failure

    def _check(self) -> None:
        header = self._dataset.header()
        if header != self._header and not self._take_changes(header):
            self._read_anew()

    def _read_anew(self) -> None:
        self._dataset.expect_change()
        header, graph = self._dataset.read(lambda graph: (graph.header, copying.whole(graph)))
        self._header: Header | None = header
        self._graph, self._shortfall = Shared(graph), _shortfall(graph)

    def _take_changes(self, header: Header) -> bool:
        """False if the dataset does not go on from this copy.

        A server that was restored from a backup can reach our revision again by other writes.
        The copy then misses some of them, which shows in its counts.
        """
        own, groups = self._header, self._graph.read(lambda copy: len(copy.groups))

        def changes(graph: Neo4jGraph) -> tuple[Header, Callable[[MemoryGraph], None]] | None:
            now = graph.header
            goes_on = own and (now.generation, now.rebuilt) == (own.generation, own.rebuilt)
            if own and goes_on and now.revision > own.revision:
                return now, copying.changes(graph, own.revision, groups)
            return None

        if not (found := self._dataset.read(changes, header)):
            return False
        self._header = None  # should the update fail halfway, the next check reads anew
        with suppress(NotFoundError, IndexError):  # they name someone whom the copy missed
            self._graph.change(found[1])
            shortfall = self._graph.read(_shortfall)
            rounding = 1e-12 * max(abs(header.low), abs(header.high)) * (header.ratings + 1)
            if np.allclose(shortfall, self._shortfall, rtol=0, atol=np.array([0, 0, rounding])):
                self._header, self._shortfall = found[0], shortfall
        return self._header is not None
