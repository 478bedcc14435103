"""The command. Each subcommand parses, makes one call and renders.

The library is imported inside the subcommands, so that `--help` stays quick.
"""

import atexit
import gc
import io
import os
import sys

from grouprec_graph.cli.start_up import Sparing
from grouprec_graph.cli.terminal import note
from grouprec_graph.core.errors import GroupRecError


def main() -> None:
    gc.set_threshold(100_000)  # imports make many objects, and no garbage
    atexit.register(gc.freeze)  # nor is any worth finding at the end
    sys.meta_path.insert(0, Sparing)
    from grouprec_graph.cli.app import app

    if isinstance(sys.stdout, io.TextIOWrapper):  # a file gets UTF-8, whatever the locale
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    try:
        app(prog_name="grouprec-graph")
    except GroupRecError as error:
        note(f"Error: {error}")
        sys.exit(1)
    except BrokenPipeError:
        os._exit(1)
