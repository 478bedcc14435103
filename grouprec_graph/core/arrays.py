"""Array types and the few array helpers that every layer shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

PLACES = 9  # scores and similarities are compared after rounding to this many places
TOLERANCE = 1e-9  # what a comparison with a threshold allows


def ranked(values: Floats) -> Ints:
    """Positions from the highest value down. Ties keep their order, and NaN comes last.

    >>> ranked(np.array([0.3, np.nan, 0.1 + 0.2, 1.0]))
    array([3, 0, 2, 1])
    """
    keys = np.fmin(np.rint(values * -(10.0**PLACES)), np.inf)
    if len(keys) < 500:
        return keys.argsort(kind="stable")
    order = keys.argsort()  # two vectorized sorts beat one stable sort on long arrays
    keys = keys[order]
    order[1:] += (keys[1:] != keys[:-1]).cumsum() << 32
    order.sort()
    return order & (2**32 - 1)


def distinct(values: Ints) -> Ints:
    """Each value once, ascending. It is several times as fast as `np.unique`.

    >>> distinct(np.array([3, 1, 3]))
    array([1, 3])
    """
    values = np.sort(values)
    return np.concatenate([values[:1], values[1:][values[1:] != values[:-1]]])


def ratio(above: NDArray[Any], below: NDArray[Any], otherwise: float = np.nan) -> Floats:
    """above / below, or `otherwise` where below is 0."""
    result = np.empty(above.shape)
    result.fill(otherwise)
    np.divide(above, below, out=result, where=below != 0)
    return result


def totals(group: Ints, values: NDArray[Any], groups: int) -> Floats:
    """The sum of the values in each numbered group.

    >>> totals(np.array([0, 2, 0]), np.array([1, 2, 3]), 4)
    array([4., 0., 2., 0.])
    """
    return np.bincount(group, values, groups).astype(np.float64, copy=False)


def offsets(lengths: Ints) -> NDArray[np.int64]:
    """Where each of these runs starts when they are laid end to end, and where the last ends.

    >>> offsets(np.array([2, 0, 3]))
    array([0, 2, 2, 5])
    """
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, out=bounds[1:])
    return bounds


def ranges(start: Ints, stop: Ints) -> Ints:
    """All the positions from each start up to its stop, end to end.

    >>> ranges(np.array([5, 0]), np.array([7, 1]))
    array([5, 6, 0])
    """
    lengths = stop - start
    positions: Ints = (stop - np.add.accumulate(lengths)).repeat(lengths)
    return positions + np.arange(len(positions))


def defined(value: float) -> float | None:
    """A number for a result: None in place of NaN."""
    return None if value != value else float(value)


def numbers(values: Floats) -> list[float | None]:
    return [value if value == value else None for value in values.tolist()]


def years(values: Floats) -> list[int | None]:
    return [int(value) if value == value else None for value in values.tolist()]
