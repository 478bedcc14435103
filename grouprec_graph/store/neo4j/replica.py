"""A stored dataset's copy in memory, which catches up with every write before it answers."""

import threading
from collections.abc import Callable
from typing import TypeVar

from grouprec_graph.core.graph import Graph
from grouprec_graph.store.memory import MemoryGraph
from grouprec_graph.store.memory.catalog import Catalog
from grouprec_graph.store.memory.ragged import Ragged
from grouprec_graph.store.neo4j import profiles
from grouprec_graph.store.neo4j.copying import as_item, read_items, read_users
from grouprec_graph.store.neo4j.dataset import Dataset
from grouprec_graph.store.neo4j.graph import Neo4jGraph
from grouprec_graph.store.neo4j.header import Header

T = TypeVar("T")


def _copy(graph: Neo4jGraph) -> tuple[Header, MemoryGraph]:
    people, trust = read_users(graph)
    catalog = Catalog(read_items(graph), graph.summary.keys)
    ratings = Ragged(people.counts, people.item, people.value)
    return graph.header, MemoryGraph(graph.summary, list(people.names), ratings, catalog, trust)


class Replica:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._header, self._graph = dataset.read(_copy)
        self._checking, self._using = threading.Lock(), threading.Lock()
        self._checks = 0
        self._failure: Exception | None = None

    def read(self, question: Callable[[Graph], T], check: bool = True) -> T:
        if check:
            self.catch_up()
        with self._using:
            return question(self._graph)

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
        if header == self._header:
            return
        if not (self._continues(header) and self._dataset.read_locked(self._take_changes)):
            copy = self._dataset.read(_copy)
            with self._using:
                self._header, self._graph = copy

    def _continues(self, header: Header) -> bool:
        own = self._header
        same = header.generation == own.generation and header.rebuilt == own.rebuilt
        return same and header.revision >= own.revision

    def _take_changes(self, graph: Neo4jGraph) -> bool:
        """Runs under the lock: a commit that is half applied must never stay in the copy."""
        if not self._continues(graph.header):
            return False
        [[users, items]] = graph.run("copy/changes", since=self._header.revision)
        ids = [row[0] for row in users]
        people = profiles.unpack(ids, [row[1] for row in users], graph.summary.keys)
        trust = [(dict(given), dict(got)) for _, _, given, got in users]
        with self._using:
            self._graph.update(graph.summary, map(as_item, items), people, trust)
            self._header = graph.header
        return True
