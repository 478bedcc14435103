"""Compiling the loops takes far longer than a question takes without them.

So after an install, another process compiles them, and until it is done they run as plain Python.
The answers are the same.
"""

import os
import subprocess
import sys
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.extending import overload

COMPILER = "grouprec_graph.api.warm"  # the module that the other process runs
PLAIN_VALUES = 3_000_000  # a loop that is given more than this waits for the compiler


def receipt() -> Path:
    """A file beside the machine code that says it is complete, for this install."""
    folder = numba.njit(cache=True)(receipt).stats.cache_path
    install = sys.implementation.cache_tag, numba.__version__, Path(__file__).stat().st_mtime_ns
    return Path(folder, "compiled-{}-{}-{}".format(*install))


@cache
def _compiler() -> subprocess.Popen[bytes] | None:
    """The other process, if one is needed and can be had."""
    try:
        if "NUMBA_DISABLE_JIT" in os.environ or COMPILER in sys.orig_argv or receipt().exists():
            return None
        line, quiet = [sys.executable, "-P", "-m", COMPILER], subprocess.DEVNULL
        return subprocess.Popen(
            line, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
        )
    except RuntimeError, OSError:  # no folder is writable, or no process may start
        return None


def under_way() -> bool:
    compiler = _compiler()
    return compiler is not None and compiler.poll() is None


def meanwhile(function: Callable[..., Any], loop: Callable[..., Any]) -> Callable[..., Any]:
    """The `loop` that Numba makes of this function. While another process compiles, a stand-in."""
    if (compiler := _compiler()) is None:
        return loop

    @wraps(function)
    def stand_in(*arguments: Any) -> Any:
        if under_way() and _values(arguments) <= PLAIN_VALUES:
            with np.errstate(all="ignore"):
                return function(*arguments)
        compiler.wait()
        return loop(*arguments)

    # A signature that the other process left out is compiled here, with the loops that it calls.
    overload(stand_in, {"error_model": "numpy"}, strict=False)(lambda *_: function)
    return stand_in


def _values(given: Any) -> int:
    return sum(map(_values, given)) if isinstance(given, tuple) else getattr(given, "size", 1)
