"""Loops as machine code, by Numba."""

import inspect
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from numba import njit
from numba.extending import register_jitable

from grouprec_graph.core import first_run

_SOURCES: dict[object, Callable[..., Any]] = {}  # each loop's Python function


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a loop at its first call, and keep the machine code on disk. No index is checked.

    Some loops stand for one NumPy expression: between a list's large loops, that costs more.
    Fast math stays off: it lets the last bit of a sum depend on where the arrays lie in memory.
    """
    function.__qualname__ += _imported_loops(function)
    try:
        loop = njit(cache=True, nogil=True, error_model="numpy")(function)
    except RuntimeError:  # no folder is writable, so each process compiles
        loop = njit(nogil=True, error_model="numpy")(function)
    loop = first_run.meanwhile(function, loop)
    _SOURCES[loop] = function
    return cast(Function, loop)


def inner[Function: Callable[..., Any]](function: Function, **flags: Any) -> Function:
    """A loop that only other loops call. With no way in from Python, it compiles much sooner."""
    function.__qualname__ += _imported_loops(function)
    _SOURCES[function] = function
    return cast(Function, register_jitable(error_model="numpy", **flags)(function))


def in_any_order[Function: Callable[..., Any]](function: Function) -> Function:
    """An inner loop whose sums may be vectorized. It must write no array, so that the order of
    its additions depends on the lengths alone."""
    return inner(function, fastmath={"reassoc"})


def _imported_loops(function: Callable[..., Any]) -> str:
    """A digest for the cached code's name, which changes with any loop that its module imports.

    Numba watches a function's own file only, so after an upgrade it would run their old code.
    """
    known = (one for one in function.__globals__.values() if callable(one) and one in _SOURCES)
    sources = [
        one.__qualname__.encode() + Path(inspect.getfile(one)).read_bytes()
        for one in map(_SOURCES.__getitem__, known)
        if one.__module__ != function.__module__
    ]
    return f"_{zlib.crc32(b''.join(sources)):08x}" if sources else ""
