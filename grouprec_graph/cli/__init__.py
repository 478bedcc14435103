"""The command. Each subcommand parses, makes one call and renders.

The library is imported inside the subcommands, so that `--help` stays quick.
"""

import os
import sys

from grouprec_graph.errors import GroupRecError
from grouprec_graph.safe_text import visible


def main() -> None:
    from grouprec_graph.cli.app import app

    try:
        app(prog_name="grouprec-graph")
    except GroupRecError as error:
        print(f"Error: {visible(str(error))}", file=sys.stderr)
        sys.exit(1)
    except BrokenPipeError:
        os._exit(1)
