"""Answers from one state of a stored dataset."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

from grouprec_graph.core.errors import GroupRecError
from grouprec_graph.store.neo4j.connection import Connection, Run, StaleError
from grouprec_graph.store.neo4j.graph import Neo4jGraph
from grouprec_graph.store.neo4j.header import Header
from grouprec_graph.store.neo4j.visit import Visit

T = TypeVar("T")
UNLOCKED_TRIES = 2


class _Known(NamedTuple):
    """What the last answer found out. While replies carry `marks`, the header still holds."""

    header: Header | None
    memo: dict[object, Any]
    marks: set[Hashable]


class Reader:
    def __init__(self, connection: Connection, name: str) -> None:
        self.connection, self.name = connection, name
        self._known, self._quiet = _Known(None, {}, set()), False

    def expect_change(self) -> None:
        """Begin the next answer with a fresh header, not with the one after the last answer."""
        self._quiet = False

    def header(self, run: Run | None = None) -> Header:
        header = Header.read(run or self.connection.read_latest, self.name)
        self._quiet &= header == self._known.header
        return header

    def read(self, question: Callable[[Neo4jGraph], T]) -> T:
        """The answer from one state of the dataset.

        Neo4j lets writes in between the queries, so an answer (or an error) counts only if the
        header is the same afterward. The last try holds writers off, so that none can starve it.
        While no writes are seen, the header after one answer serves as the one before the next.
        """
        last = self._known.header
        header = last if last and self._quiet else self.header()
        for _ in range(UNLOCKED_TRIES):
            before, visit, known = header, Visit(self.connection), self._known
            if known.header != header:
                known = _Known(header, {}, set())
            try:
                memo = dict(known.memo)
                with self.connection.spare() as spare:  # a lone question opens no more of them
                    together = visit.together if spare and last else None
                    answer = question(Neo4jGraph(visit, header, memo, together))
            except StaleError:
                header = self.header()
            except Exception:
                if (header := self.header()) == before:
                    raise
            else:
                header, marks = self._after(visit, known)
                if header == before:
                    self._known, self._quiet = _Known(header, memo, marks), header == last
                    return answer
        self._quiet = False
        return self.read_locked(question)

    def _after(self, visit: Visit, known: _Known) -> tuple[Header, set[Hashable]]:
        """The header after a visit, and the mark that vouches for it, if any does.

        A mark vouches if the visit got it too: the header's query then waited for that commit to
        be whole, and no other began. Until the mark moves, nothing in the database has changed.
        """
        if known.header and known.marks and visit.marks == known.marks:
            return known.header, known.marks
        check = Visit(self.connection, latest=True)
        return self.header(check), check.marks & visit.marks

    def read_locked(self, question: Callable[[Neo4jGraph], T]) -> T:
        try:
            with self.connection.holding(keep=False) as run:
                return question(Neo4jGraph(run, Header.read(run, self.name, lock=True)))
        except StaleError:
            raise GroupRecError(
                "The dataset's edges and figures disagree, as if other Cypher had changed them. "
                "`grouprec-graph refresh` rebuilds the figures."
            ) from None
