"""The commands for the private local Neo4j."""

import os
from dataclasses import asdict
from pathlib import Path

from grouprec_graph.cli import render
from grouprec_graph.cli.shared import Format, FormatOption
from grouprec_graph.cli.terminal import Bars, note


def note_other_server() -> None:
    if os.environ.get("NEO4J_URI"):
        note("NEO4J_URI is set, so other commands use that server instead of the private one.")


def start() -> None:
    """Start it, and download it first if need be."""
    from grouprec_graph.runtime.local_db import LocalServer

    print(f"Running at {LocalServer().start(download=True, progress=Bars()).uri}.")
    note_other_server()


def stop() -> None:
    """Stop it. Its data stays."""
    from grouprec_graph.runtime.local_db import LocalServer

    print("Stopped." if LocalServer().stop() else "It was not running.")


def status(form: FormatOption = Format.table) -> None:
    """Say whether it runs, and where."""
    from grouprec_graph.runtime.local_db import LocalServer

    facts = asdict(LocalServer().status())
    render.record(
        {key: str(one) if isinstance(one, Path) else one for key, one in facts.items()}, form
    )
    note_other_server()
