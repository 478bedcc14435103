"""The right to load, refresh or drop one dataset, which lapses if its holder falls silent.

No transaction stays open for it. A thread renews it, and each of the holder's transactions ends by
checking that it still holds, so a client that was suspended commits nothing when it comes back.
"""

import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from grouprec_graph.core.errors import ConflictError, GroupRecError, quoted
from grouprec_graph.core.progress import Progress
from grouprec_graph.store.neo4j.connection import Connection, Run
from grouprec_graph.store.neo4j.errors import StaleError
from grouprec_graph.store.neo4j.header import Header, LeasedError

SECONDS = 20.0  # of silence, after which writers go on and another loader may take over
POLL_SECONDS = 0.05


class Lease:
    """`header` is the dataset's, or None while there is none. Nobody else changes it."""

    def __init__(self, connection: Connection, dataset: str, progress: Progress) -> None:
        self.connection, self.dataset, self._progress = connection, dataset, progress
        self.holder = secrets.randbits(34)  # also the number of any generation that it writes
        self.header: Header | None = None
        self._given = {
            "dataset": dataset,
            "holder": self.holder,
            "milliseconds": int(SECONDS * 1000),
        }
        self._ended = threading.Event()

    def __enter__(self) -> Self:
        try:
            with self._progress.task("Waiting for any other load of this dataset"):
                while not self._take():
                    time.sleep(POLL_SECONDS)
                threading.Thread(target=self._keep, daemon=True).start()
                self.header = self._locked_header(self.connection.run)  # after writes in flight
        except BaseException:
            self._release()
            raise
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        try:
            if isinstance(error, Exception) and not isinstance(error, GroupRecError):
                self._check(self.connection.run)  # reads of data that has moved on fail in any way
        finally:
            self._release()

    def _release(self) -> None:
        self._ended.set()
        with suppress(GroupRecError, StaleError):  # it lapses by itself
            self.connection.probe("lease/release", **self._given)

    def _take(self) -> bool:
        with suppress(StaleError):  # it was released at that moment
            self.connection.run("lease/take", **self._given)
        return self._renew(self.connection.run)

    def _renew(self, run: Run, revision: int | None = None) -> bool:
        with suppress(StaleError):
            return bool(run("lease/renew", revision=revision, **self._given))
        return False

    def _keep(self) -> None:
        while not self._ended.wait(SECONDS / 5):
            with suppress(GroupRecError):
                self._renew(self.connection.probe)

    def _locked_header(self, run: Run) -> Header | None:
        try:
            return Header.find(run, self.dataset, lock=True, holder=self.holder)
        except LeasedError:
            raise self._lost() from None

    def _check(self, run: Run) -> None:
        """It locks the lease until the commit, so the commits of a load's batches take turns."""
        if not self._renew(run, self.header.revision if self.header else 0):
            raise self._lost()

    def _lost(self) -> ConflictError:
        return ConflictError(
            f"Another client went on with dataset {quoted(self.dataset)}, since Neo4j had not "
            f"heard from this one for {SECONDS:g} seconds. Its unfinished work was rolled back. "
            "Run it again."
        )

    def write[T](self, work: Callable[[Run], T]) -> T:
        """One transaction that leaves the header as it is."""

        def checked(run: Run) -> T:
            done = work(run)
            self._check(run)
            return done

        try:
            return self.connection.write(checked)
        except Exception:
            self._check(self.connection.run)  # a sweep of its nodes makes a batch fail in any way
            raise

    def commit(self, work: Callable[[Run], object], last: Callable[[Run], object]) -> None:
        """One transaction under the writers' lock, whose `last` step changes the header."""

        def checked(run: Run) -> Header | None:
            if self._locked_header(run) != self.header:
                raise self._lost()
            work(run)
            self._check(run)
            last(run)
            return Header.find(run, self.dataset)

        self.header = self.connection.write(checked)
