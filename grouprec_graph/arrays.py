"""Array types and the few array helpers that every layer shares."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Function = TypeVar("Function", bound=Callable[..., Any])

PLACES = 9  # scores and similarities are compared after rounding to this many places
TOLERANCE = 1e-9  # what a comparison with a threshold allows


def compiled(function: Function) -> Function:
    """Compile a loop with Numba at its first call, and keep the machine code on disk."""
    from numba import njit

    options = {"cache": True, "nogil": True, "error_model": "numpy", "fastmath": {"reassoc"}}
    return cast(Function, njit(**options)(function))


def ranked(values: Floats) -> Ints:
    """Positions from the highest value down. Ties keep their order, and NaN comes last.

    >>> ranked(np.array([0.3, np.nan, 0.1 + 0.2, 1.0]))
    array([3, 0, 2, 1])
    """
    return (-values).round(PLACES).argsort(kind="stable")


def highest(values: Floats, count: int) -> Flags:
    """Which values are among the `count` highest. A tie at the cut keeps all who share it.

    >>> highest(np.array([2.0, 1.0, 3.0, 2.0]), 2)
    array([ True, False,  True,  True])
    """
    if len(values) <= count:
        return np.ones(len(values), np.bool_)
    parted = values.copy()
    parted.partition(-count)
    above: Flags = values >= parted[-count] * (1 - TOLERANCE)
    return above


def ratio(above: Floats, below: Floats | Ints, otherwise: float = np.nan) -> Floats:
    """above / below, or `otherwise` where below is 0."""
    return np.divide(above, below, out=np.full(above.shape, otherwise, float), where=below != 0)


def offsets(lengths: Ints) -> NDArray[np.int64]:
    """Where each of these runs starts when they are laid end to end, and where the last ends.

    >>> offsets(np.array([2, 0, 3]))
    array([0, 2, 2, 5])
    """
    bounds = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=bounds[1:])
    return bounds


def ranges(start: Ints, stop: Ints) -> Ints:
    """All the positions from each start up to its stop, end to end.

    >>> ranges(np.array([5, 0]), np.array([7, 1]))
    array([5, 6, 0])
    """
    lengths = stop - start
    positions: Ints = (stop - lengths.cumsum()).repeat(lengths)
    return positions + np.arange(len(positions))


def defined(value: float) -> float | None:
    """A number for a result: None in place of NaN."""
    return None if value != value else float(value)
