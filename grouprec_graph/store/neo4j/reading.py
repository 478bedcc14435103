"""Answers from one state of a stored dataset. No read takes a lock, or waits for one."""

import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, NamedTuple

from grouprec_graph.core.errors import GroupRecError, UnavailableError
from grouprec_graph.store.neo4j.connection import Connection, Run
from grouprec_graph.store.neo4j.errors import DeniedError, StaleError
from grouprec_graph.store.neo4j.graph import Neo4jGraph
from grouprec_graph.store.neo4j.header import Header
from grouprec_graph.store.neo4j.pause import try_commits, writers_paused
from grouprec_graph.store.neo4j.read_session import ReadSession

TRIES = 20
# A reader asks the writers to pause once it has lost this many tries, or this much time.
PAUSE_AFTER_TRIES, PAUSE_AFTER_SECONDS = 3, 0.25


class _Known(NamedTuple):
    """What the last answer found out. While replies carry `bookmarks`, the header still holds."""

    header: Header | None
    memo: dict[object, Any]
    bookmarks: set[str]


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

    def ping(self, write: bool) -> None:
        self.header(self.connection.probe)
        if write:
            with suppress(DeniedError):  # a user who may only read is well served
                try_commits(self.connection.probe)

    def read[T](self, question: Callable[[Neo4jGraph], T], header: Header | None = None) -> T:
        """The answer from one state of the dataset. `header` is one that has just been read.

        Neo4j lets writes in between the queries, so an answer (or an error) counts only if the
        header is the same afterward. While no writes are seen, the header after one answer serves
        as the one before the next.
        """
        last, start, unexplained = self._known.header, time.monotonic(), 0
        header = header or (self._quiet and not self.connection.idle and last) or self.header()
        with ExitStack() as stack:
            paused = False
            for tries in range(1, TRIES + 1):
                before, session, known = header, ReadSession(self.connection), self._known
                if known.header != header:
                    known = _Known(header, {}, set())
                try:
                    memo = dict(known.memo)
                    with self.connection.spare() as spare:  # a lone question opens no more of them
                        together = session.together if spare and last else None
                        answer = question(Neo4jGraph(session, header, memo, together))
                except StaleError:
                    header = self.header(session.latest)
                    if (unexplained := unexplained + (header == before)) == 3:
                        raise GroupRecError(
                            "The dataset's edges and figures disagree, as if other Cypher had "
                            "changed them. `grouprec-graph refresh` rebuilds the figures."
                        ) from None
                except UnavailableError:
                    raise
                except Exception:
                    if (header := self.header(session.latest)) == before:
                        raise
                else:
                    header, bookmarks = self._after(session, known)
                    if header == before:
                        self._known, self._quiet = _Known(header, memo, bookmarks), header == last
                        return answer
                slow = time.monotonic() - start > PAUSE_AFTER_SECONDS
                if not paused and (slow or tries == PAUSE_AFTER_TRIES):
                    stack.enter_context(writers_paused(self.connection, self.name))
                    header, paused = self.header(), True
        raise UnavailableError(
            f"The dataset changed under {TRIES} tries to read it, and its writers did not pause. "
            "A reader asks them to by writing a node, so its Neo4j user needs that right."
        )

    def _after(self, session: ReadSession, known: _Known) -> tuple[Header, set[str]]:
        """The header after a session, and the bookmark that vouches for it, if any does.

        A bookmark vouches if all the replies had it, the header's too: its query then waited for
        that commit to be whole, and no other began. Until the bookmark moves, nothing has changed.
        In a cluster none vouches: a follower that lags can share the leader's address, as on Aura.
        """
        if known.header and known.bookmarks and session.bookmarks == known.bookmarks:
            return known.header, known.bookmarks
        met = set(session.bookmarks)
        header = self.header(session.latest)
        vouches = len(met) == 1 and session.bookmarks == met and not self.connection.routed
        return header, met if vouches else set()
