"""Deleting the generations that no dataset points at."""

from contextlib import suppress
from typing import Any

from grouprec_graph.core.contents import FORMAT
from grouprec_graph.core.progress import Progress
from grouprec_graph.store.neo4j import batches
from grouprec_graph.store.neo4j.connection import Connection, Run
from grouprec_graph.store.neo4j.errors import StaleError


def sweep(connection: Connection, progress: Progress, only: str | None = None) -> None:
    """What loads of any dataset have left behind, or loads of `only` that one. No writer waits."""
    for [generation] in connection.read_latest("sweep/leftovers", format=FORMAT, only=only):
        with suppress(StaleError), progress.task("Removing old data"):  # another sweep finished it
            if connection.run("sweep/abandon", generation=generation):
                _delete(connection, generation)


def _delete(connection: Connection, generation: int) -> None:
    def step(name: str, **more: Any) -> list[Any]:
        def work(run: Run) -> list[Any]:
            run("sweep/turn", generation=generation)
            return run(f"sweep/{name}", generation=generation, limit=batches.ROWS, **more)

        return connection.write(work)

    after = ""
    while after is not None:
        [[after]] = step("edges", after=after)
    while step("nodes")[0][0]:
        pass
    step("marker")
