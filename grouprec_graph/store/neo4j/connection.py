"""One Neo4j server: named statements, sessions, and the driver's errors in our words."""

import re
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

import neo4j
from neo4j import exceptions

from grouprec_graph.core.address import Address
from grouprec_graph.core.errors import GroupRecError, InputError, UnavailableError, quoted

T = TypeVar("T")
Listener = Callable[[str, dict[str, Any]], None]  # hears each statement and its parameters
Query = tuple[str, dict[str, Any]]  # a statement's name and its parameters

_PACKAGE = Path(__file__).parents[2]
# A wheel has the statements inside the package; a checkout has them beside it.
_CYPHER = _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parent / "cypher"
_LOST = (exceptions.ServiceUnavailable, exceptions.SessionExpired)


class Run(Protocol):
    def __call__(self, name: str, /, **parameters: Any) -> list[neo4j.Record]:
        """The rows of the statement in `cypher/NAME.cypher`."""


class Reply(NamedTuple):
    rows: list[neo4j.Record]
    mark: Hashable  # which server answered, and the last commit that it had begun by then


class StaleError(Exception):
    """A write got between two reads. The question is asked again."""


@cache
def statement(name: str) -> str:
    """The text of `cypher/NAME.cypher`. "a+b" gives the rows of both."""
    files = (_CYPHER / f"{part}.cypher" for part in name.split("+"))
    return "UNION ALL\n".join(file.read_text(encoding="utf-8") for file in files)


def _after_interrupt(error: BaseException | None) -> bool:
    """Ctrl-C in the middle of a message makes the driver's own clean-up fail, in any way."""
    return error is not None and (
        isinstance(error, KeyboardInterrupt) or _after_interrupt(error.__context__)
    )


class Connection:
    """A driver that the caller passes stays theirs to close."""

    def __init__(
        self, address: Address, driver: neo4j.Driver | None = None, listener: Listener | None = None
    ) -> None:
        self.server = re.sub(r"(^|(?<=//))[^/]*.*@", "", address.uri)  # without any password
        self._address, self._listener, self._own = address, listener, driver is None
        self._driver = driver or self._open()
        self._spare = threading.Lock()

    def _open(self) -> neo4j.Driver:
        address = self._address
        if self.server != address.uri:
            raise InputError("Put the user and password in NEO4J_USERNAME and NEO4J_PASSWORD only.")
        try:
            if not address.uri.lower().startswith(("bolt", "neo4j")):  # such as the Browser's
                raise ValueError
            auth = address.username, address.password
            return neo4j.GraphDatabase.driver(
                address.uri,
                auth=auth,
                connection_timeout=3,
                connection_acquisition_timeout=6,
                max_connection_pool_size=200,
                telemetry_disabled=True,
            )
        except exceptions.ConfigurationError, ValueError:
            raise InputError(
                f"{quoted(self.server)} is not a Neo4j address, such as bolt://localhost:7687."
            ) from None

    def close(self) -> None:
        if self._own:
            self._driver.close()

    @contextmanager
    def session(self, access: str = neo4j.WRITE_ACCESS) -> Iterator[neo4j.Session]:
        try:
            with self._driver.session(
                database=self._address.database,
                default_access_mode=access,
                bookmark_manager=self._driver.execute_query_bookmark_manager,
                notifications_min_severity="OFF",
                max_transaction_retry_time=2,
            ) as session:
                yield session
        except Exception as error:
            if _after_interrupt(error):
                raise KeyboardInterrupt from None
            if isinstance(error, exceptions.Neo4jError | exceptions.DriverError):
                raise self._translated(error) from None
            raise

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

    def replies(self, queries: Sequence[Query], latest: bool = False) -> list[Reply]:
        """Reads that run side by side. For more than one, hold the `spare` connections."""
        access = neo4j.WRITE_ACCESS if latest else neo4j.READ_ACCESS
        with ExitStack() as stack:

            def ask() -> list[Reply]:
                sessions = [stack.enter_context(self.session(access)) for _ in queries]
                return self._replies(sessions, queries)

            try:
                return ask()
            except _LOST:  # a pooled connection may be from before a restart
                return ask()

    def _replies(self, sessions: list[neo4j.Session], queries: Sequence[Query]) -> list[Reply]:
        pairs = zip(sessions, queries, strict=True)
        begun = [(session, self._begin(session, *query)) for session, query in pairs]
        replies = []
        for session, result in reversed(begun):
            rows, server = list(result), result.consume().server.address
            bookmarks = session.last_bookmarks().raw_values
            replies.append(Reply(rows, (server, bookmarks) if bookmarks else object()))
        return replies[::-1]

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

    def write(self, work: Callable[[Run], T]) -> T:
        """One transaction. The driver retries it only where it is sure that nothing was kept."""
        with self.session() as session:
            return session.execute_write(lambda transaction: work(partial(self._run, transaction)))

    @contextmanager
    def holding(self, keep: bool) -> Iterator[Run]:
        """An open transaction with no time limit, for its locks. It commits only with `keep`."""
        with self.session() as session, session.begin_transaction(timeout=0) as transaction:
            yield partial(self._run, transaction)
            if not keep:
                transaction.rollback()

    def _translated(self, error: exceptions.Neo4jError | exceptions.DriverError) -> Exception:
        where, code = f"Neo4j at {self.server}", getattr(error, "code", "")
        if code == "Neo.ClientError.Statement.EntityNotFound":
            return StaleError()
        if isinstance(error, exceptions.AuthError) or "AuthenticationRateLimit" in code:
            return UnavailableError(
                f"{where} refused the password of user {quoted(self._address.username)}. "
                "Check NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        if "DatabaseNotFound" in code:
            database = quoted(self._address.database or "")
            return UnavailableError(f"{where} has no database {database}. Check NEO4J_DATABASE.")
        if isinstance(error, exceptions.IncompleteCommit):
            return UnavailableError(
                f"{where} went away during a commit. The change was kept whole or not at all."
            )
        if isinstance(error, exceptions.DriverError):
            cause = str(error).partition("\n")[0][:200].rstrip(":.")
            return UnavailableError(f"{where} does not answer ({cause}). Is it running?")
        cause = str(error.message).partition("\n")[0][:300]
        if "SyntaxError" in code:
            return GroupRecError(f"{where} is too old: 5.26 or later is needed. It said: {cause}")
        return UnavailableError(f"{where} refused the request ({code}): {cause}")
