"""Compiling the loops takes far longer than one small question takes without them.

So after an install, another process compiles, and until it is done such questions run as plain
Python. The answers are the same.
"""

import os
import subprocess
import sys
from pathlib import Path

FEW_PLACES = 300  # members × items; past so many, compiling here is the quicker way
LAST = Path(__file__).parent.parent / "methods" / "blend" / "evidence.py"  # of a list's loops


def compile_meanwhile(places: int = 0) -> None:
    """Call it before anything imports Numba. Where Numba is configured, it is left alone."""
    configured = "numba" in sys.modules or any(name.startswith("NUMBA_") for name in os.environ)
    if configured or places > FEW_PLACES or _is_compiled() or not os.access(LAST.parent, os.W_OK):
        return
    line, quiet = [sys.executable, "-P", "-m", "grouprec_graph.api.warm"], subprocess.DEVNULL
    subprocess.Popen(line, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    os.environ["NUMBA_DISABLE_JIT"] = "1"


def _is_compiled() -> bool:
    """File times cannot tell: Numba goes by content, so a rewritten file keeps its old index."""
    return any((LAST.parent / "__pycache__").glob(f"{LAST.stem}.*.nbi"))
