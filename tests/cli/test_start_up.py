"""A command imports no large library that it does not use, and still gets those that it does."""

import subprocess
import sys

SCRIPT = """
import sys
from grouprec_graph.cli.start_up import SPARED, Sparing

sys.meta_path.insert(0, Sparing)
import neo4j, numba.np.arraymath
import grouprec_graph.api.database, grouprec_graph.store.neo4j.dataset
print(*(name in sys.modules for name in SPARED))
import pandas, pyarrow, scipy.linalg
"""
HELP = """
import atexit, sys
from grouprec_graph.cli import main

atexit.register(lambda: print("numpy" in sys.modules))
main()
"""


def test_only_the_named_importers_go_without():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT]).split() == [b"False"] * 3


def test_help_needs_no_numpy():
    assert subprocess.check_output([sys.executable, "-c", HELP, "--help"]).split()[-1] == b"False"
