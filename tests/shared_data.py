"""Real datasets for tests. They are not part of the project, so tests skip without them."""

import os
from pathlib import Path

import pytest


def shared(relative):
    """A path under the folder that GROUPREC_GRAPH_SHARED names; skips the test if it is absent."""
    path = Path(os.environ.get("GROUPREC_GRAPH_SHARED", "../shared")) / relative
    if not path.exists():
        pytest.skip(f"no {relative}: set GROUPREC_GRAPH_SHARED to the folder of real data")
    return path
