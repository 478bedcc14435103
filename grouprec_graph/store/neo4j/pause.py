"""How a reader that writes keep overtaking gets a quiet moment, without taking any lock."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from grouprec_graph.core.errors import GroupRecError
from grouprec_graph.store.neo4j.connection import Connection, Run
from grouprec_graph.store.neo4j.errors import StaleError

PAUSE_SECONDS = 6.0  # renewed while the reader lives


@contextmanager
def writers_paused(connection: Connection, dataset: str) -> Iterator[None]:
    """Writes that have not begun wait until the block ends. One that has may still commit.

    It is only a request. If Neo4j refuses it, as for a user who may only read, the block runs.
    """
    given, over = {"dataset": dataset, "id": secrets.token_hex(8)}, threading.Event()

    def ask(name: str) -> None:
        with suppress(GroupRecError, StaleError):
            connection.probe(name, milliseconds=int(PAUSE_SECONDS * 1000), **given)

    def renew() -> None:
        while not over.wait(PAUSE_SECONDS / 3):
            ask("pause/begin")

    ask("pause/begin")
    renewing = threading.Thread(target=renew, daemon=True)
    renewing.start()
    try:
        yield
    finally:
        over.set()
        renewing.join()
        ask("pause/end")


def try_commits(run: Run) -> None:
    """Two real commits that hold up nobody and leave nothing: a pause of no length."""
    given = {"dataset": "", "id": secrets.token_hex(8)}
    run("pause/begin", milliseconds=0, **given)
    with suppress(StaleError):
        run("pause/end", **given)
