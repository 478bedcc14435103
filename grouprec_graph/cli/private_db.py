"""The commands for the private local Neo4j."""

import os
import threading
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from queue import Empty, SimpleQueue

from grouprec_graph.cli import render
from grouprec_graph.cli.shared import Format, FormatOption
from grouprec_graph.cli.terminal import Bars, note
from grouprec_graph.core.errors import GroupRecError
lazy from grouprec_graph.runtime.local_db import LocalServer

ANSWER_SECONDS = 10


def note_other_server() -> None:
    if os.environ.get("NEO4J_URI"):
        note("NEO4J_URI is set, so other commands use that server instead of the private one.")


def start() -> None:
    """Start it, and download it first if need be."""
    print(f"Running at {LocalServer().start(download=True, progress=Bars()).uri}.")
    note_other_server()


def stop() -> None:
    """Stop it. Its data stays."""
    print("Stopped." if LocalServer().stop() else "It was not running.")


def status(form: FormatOption = Format.table) -> None:
    """Say whether it runs and works, and where."""
    server = LocalServer()
    found = server.status()
    problem = _problem(server) if found.running else None
    facts = asdict(found) | {"healthy": found.running and not problem, "problem": problem}
    if form == Format.table and found.pid:
        facts["pid"] = str(found.pid)  # a number would get a thousands separator
    render.record(
        {key: str(one) if isinstance(one, Path) else one for key, one in facts.items()}, form
    )
    note_other_server()


def _problem(server: LocalServer) -> str | None:
    """Why a live server cannot commit. Reads may still work after a disk error."""
    from grouprec_graph.store.neo4j.connection import Connection
    from grouprec_graph.store.neo4j.pause import try_commits

    outcome: SimpleQueue[str | None] = SimpleQueue()

    def ask() -> None:
        try:
            with closing(Connection(server.address())) as connection:
                try_commits(connection.probe)
            outcome.put(None)
        except GroupRecError as error:
            outcome.put(str(error))

    # The driver has no time limit for a server that hangs in the middle of an answer.
    threading.Thread(target=ask, daemon=True).start()
    try:
        return outcome.get(timeout=ANSWER_SECONDS)
    except Empty:
        return f"Neo4j did not answer within {ANSWER_SECONDS} seconds."
