"""Where a `Recommender`'s data is: in memory, or in a stored dataset."""

from collections.abc import Callable
from functools import cached_property
from typing import Protocol

from grouprec_graph.core.errors import not_found
from grouprec_graph.core.graph import Graph
from grouprec_graph.core.tables import Tables
from grouprec_graph.results import Group
from grouprec_graph.store.memory import MemoryGraph


class Source(Protocol):
    def read[T](self, question: Callable[[Graph], T], /) -> T:
        """The answer to a question, from one current state of the data."""

    def group(self, name: str) -> Group: ...

    def groups(self) -> list[Group]: ...

    def tables(self, text: bool) -> Tables:
        """The whole dataset. Without `text`, reviews may be left out."""


class InMemory:
    """Tables that never change."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    @cached_property
    def graph(self) -> MemoryGraph:
        return MemoryGraph.of(self._tables)

    def read[T](self, question: Callable[[Graph], T], /) -> T:
        return question(self.graph)

    def group(self, name: str) -> Group:
        if name not in self._tables.groups:
            raise not_found("group", name, self._tables.groups)
        return Group(name, list(self._tables.groups[name]))

    def groups(self) -> list[Group]:
        return [self.group(name) for name in sorted(self._tables.groups)]

    def tables(self, text: bool) -> Tables:
        return self._tables
