"""One Neo4j server or cluster: named statements, sessions, time limits and retries."""

import math
import random
import re
import threading
import time
from asyncio import CancelledError
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import neo4j
from neo4j import exceptions

from grouprec_graph.core.address import Address
from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.store.neo4j import errors

Listener = Callable[[str, dict[str, Any]], None]  # hears each statement and its parameters
Query = tuple[str, dict[str, Any]]  # a statement's name and its parameters

_PACKAGE = Path(__file__).parents[2]
# A wheel has the statements inside the package; a checkout has them beside it.
_CYPHER = _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parent / "cypher"

WRITE_SECONDS = 70.0  # then the server rolls a write back, and frees its locks
FAILOVER_SECONDS = 45.0  # of retries; a cluster takes up to 30 to elect a leader
IDLE_SECONDS = 5.0  # bookmarks are dropped after this long without a reply


class Run(Protocol):
    def __call__(self, name: str, /, **parameters: Any) -> list[neo4j.Record]:
        """The rows of the statement in `cypher/NAME.cypher`."""


class Reply(NamedTuple):
    rows: list[neo4j.Record]
    bookmarks: frozenset[str]


@cache
def statement(name: str) -> str:
    """The text of `cypher/NAME.cypher`. "a+b" gives the rows of both."""
    files = (_CYPHER / f"{part}.cypher" for part in name.split("+"))
    return "UNION ALL\n".join(file.read_text(encoding="utf-8") for file in files)


class Connection:
    """A driver that the caller passes stays theirs to close."""

    def __init__(
        self, address: Address, driver: neo4j.Driver | None = None, listener: Listener | None = None
    ) -> None:
        self.server = re.sub(r"(^|(?<=//))[^/]*.*@", "", address.uri)  # without any password
        self._address, self._listener, self._own = address, listener, driver is None
        self._driver = driver or self._open()
        self.routed = isinstance(self._driver, neo4j.Neo4jDriver)  # so it may be a cluster
        self._spare = threading.Lock()
        self._bookmarks, self._answered = neo4j.GraphDatabase.bookmark_manager(), -math.inf

    def _open(self) -> neo4j.Driver:
        address = self._address
        if self.server != address.uri:
            where = f"{address.variables}_USERNAME and {address.variables}_PASSWORD"
            raise InputError(f"Put the user and password in {where} only.")
        try:
            if not address.uri.lower().startswith(("bolt", "neo4j")):  # such as the Browser's
                raise ValueError
            auth = address.username, address.password
            return neo4j.GraphDatabase.driver(
                address.uri,
                auth=auth,
                connection_timeout=3,
                connection_acquisition_timeout=6,
                liveness_check_timeout=1,
                max_connection_lifetime=180,  # gateways drop idle connections from 240 seconds on
                max_connection_pool_size=200,
                telemetry_disabled=True,
            )
        except exceptions.ConfigurationError, ValueError:
            raise InputError(
                f"{quoted(self.server)} is not a Neo4j address, such as bolt://localhost:7687."
            ) from None

    def to_database(self, database: str | None) -> Connection:
        """A connection that shares this one's driver, to another database if one is named."""
        address = replace(self._address, database=database or self._address.database)
        return Connection(address, self._driver, self._listener)

    def close(self) -> None:
        if self._own:
            self._driver.close()

    @property
    def idle(self) -> bool:
        """Whether the server has been unheard for long enough to have been restored meanwhile.

        A restored server never reaches the bookmarks from before, and would wait for them.
        """
        return time.monotonic() - self._answered > IDLE_SECONDS

    @contextmanager
    def _session(self, access: str, after: Collection[str] = ()) -> Iterator[neo4j.Session]:
        if self.idle:
            self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        opened = self._driver.session(
            database=self._address.database,
            default_access_mode=access,
            bookmarks=neo4j.Bookmarks.from_raw_values(after),
            bookmark_manager=self._bookmarks,
            notifications_min_severity="OFF",
        )
        with _cut_by_interrupt(opened) as session:
            yield session
        self._answered = time.monotonic()

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            _check_interrupt(error)
            if isinstance(error, errors.FAILURES):
                raise errors.translated(error, self.server, self._address) from None
            raise

    @contextmanager
    def session(self, access: str = neo4j.WRITE_ACCESS) -> Iterator[neo4j.Session]:
        with self._translating(), self._session(access) as session:
            yield session

    def _retrying[T](self, attempt: Callable[[], T], patient: bool = True) -> T:
        """Try again where nothing was kept: once at once, then for as long as a failover takes."""
        deadline, tries = math.inf, 0
        with self._translating():
            while True:
                try:
                    return attempt()
                except errors.FAILURES as error:
                    _check_interrupt(error)
                    deadline = min(deadline, time.monotonic() + FAILOVER_SECONDS)
                    waits = patient and self._may_return(error) and time.monotonic() < deadline
                    if not errors.is_passing(error) or (tries and not waits):
                        raise
                    if errors.has_code(error, "BookmarkTimeout"):
                        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
                time.sleep(min(tries * 0.2, 2) * random.uniform(0.5, 1))
                tries += 1

    def _may_return(self, error: errors.DriverFailure) -> bool:
        """A single server that refuses us is plainly down, as is one that has never answered."""
        if isinstance(error, exceptions.Neo4jError | exceptions.WriteServiceUnavailable):
            return True
        known = self._answered > -math.inf
        if isinstance(error, exceptions.ConnectionAcquisitionTimeoutError):
            return known
        return self.routed and (known or isinstance(error, exceptions.SessionExpired))

    def _begin(self, target: Any, name: str, parameters: dict[str, Any]) -> neo4j.Result:
        """It returns once the server has taken the statement, and works on it meanwhile."""
        if self._listener:
            self._listener(statement(name), parameters)
        result: neo4j.Result = target.run(statement(name), parameters)
        return result

    def _run(self, target: Any, name: str, /, **parameters: Any) -> list[neo4j.Record]:
        return list(self._begin(target, name, parameters))

    def read(self, name: str, /, **parameters: Any) -> list[neo4j.Record]:
        """One statement on any server of a cluster that has caught up with what we have seen."""
        return self.replies([(name, parameters)])[0].rows

    def read_latest(self, name: str, /, **parameters: Any) -> list[neo4j.Record]:
        """One statement on a cluster's leader, which has seen every process's writes."""
        return self.replies([(name, parameters)], latest=True)[0].rows

    def replies(
        self, queries: Sequence[Query], latest: bool = False, after: Collection[str] = ()
    ) -> list[Reply]:
        """Reads that run side by side. For more than one, hold the `spare` connections.

        They wait for the bookmarks in `after`, and for those of this connection's recent replies.
        """
        access = neo4j.WRITE_ACCESS if latest else neo4j.READ_ACCESS
        return self._retrying(partial(self._replies, queries, access, after))

    def _replies(
        self, queries: Sequence[Query], access: str, after: Collection[str]
    ) -> list[Reply]:
        with ExitStack() as stack:
            sessions = [stack.enter_context(self._session(access, after)) for _ in queries]
            pairs = zip(sessions, queries, strict=True)
            begun = [(session, self._begin(session, *query)) for session, query in pairs]
            replies = [
                Reply(list(result), session.last_bookmarks().raw_values)
                for session, result in reversed(begun)
            ]
        return replies[::-1]

    def run(self, name: str, /, **parameters: Any) -> list[neo4j.Record]:
        """One statement that commits itself, so no lock outlasts it. It may be run twice."""
        return self.read_latest(name, **parameters)

    def probe(self, name: str, /, **parameters: Any) -> list[neo4j.Record]:
        """Like `run`, but it waits for no failover."""
        attempt = partial(self._replies, [(name, parameters)], neo4j.WRITE_ACCESS, ())
        return self._retrying(attempt, patient=False)[0].rows

    @contextmanager
    def spare(self) -> Iterator[bool]:
        """Whether the caller may hold several connections at once.

        One at a time may, so that none wait for each other. A caller's driver may have no spare.
        """
        free = self._own and self._spare.acquire(blocking=False)
        try:
            yield free
        finally:
            if free:
                self._spare.release()

    def write[T](self, work: Callable[[Run], T]) -> T:
        """One transaction, tried again only where it is sure that nothing was kept.

        Its time limit also runs while its first statement waits for a lock. If that wait took
        much of the time, it gets one fresh start.
        """
        took: list[float] = []  # each statement's seconds, in the last try

        def run(transaction: neo4j.Transaction, name: str, /, **parameters: Any) -> Any:
            start = time.monotonic()
            try:
                return self._run(transaction, name, **parameters)
            finally:
                took.append(time.monotonic() - start)

        def attempt(last: bool = False) -> T:
            took.clear()
            try:
                with self._session(neo4j.WRITE_ACCESS) as session:  # its end rolls back
                    transaction = session.begin_transaction(timeout=WRITE_SECONDS)
                    done = work(partial(run, transaction))
                    transaction.commit()
                    return done
            except exceptions.Neo4jError as error:
                if last or not errors.was_ended(error) or sum(took[:1]) < WRITE_SECONDS / 10:
                    raise
            return attempt(last=True)

        return self._retrying(attempt)


@contextmanager
def _cut_by_interrupt(session: neo4j.Session) -> Iterator[neo4j.Session]:
    """Ctrl-C can swallow part of a reply, for which an orderly close would wait for minutes.

    The driver drops its connection at once if it takes the interrupt for a cancellation.
    """
    try:
        with session:
            try:
                yield session
            except KeyboardInterrupt:
                raise CancelledError from None
    except CancelledError:
        raise KeyboardInterrupt from None


def _check_interrupt(error: Exception) -> None:
    """Ctrl-C in the middle of a message makes the driver's own clean-up fail, in any way."""
    if any(isinstance(one, KeyboardInterrupt) for one in errors.causes(error)):
        raise KeyboardInterrupt from None
