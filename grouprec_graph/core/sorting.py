"""Sorting for the compiled loops. Numba's own sorts are slower, to compile and to run."""

import numpy as np

from grouprec_graph.core.arrays import PLACES, Floats, Ints
from grouprec_graph.core.compiling import compiled, inner

FEW_KEYS = 32  # up to so many, a radix sort spends most of its time on unused digits


@inner
def _range(keys: Ints) -> tuple[int, int]:
    """The lowest key, and how far above it the highest is."""
    low = high = keys[0] if len(keys) else 0
    for at in range(len(keys)):
        low, high = min(low, keys[at]), max(high, keys[at])
    return low, high - low


@inner
def _by_insertion(keys: Ints) -> Ints:
    order = np.empty(len(keys), np.int64)
    for at in range(len(keys)):
        place = at
        while place and keys[order[place - 1]] > keys[at]:
            order[place], place = order[place - 1], place - 1
        order[place] = at
    return order


@inner
def ordered(keys: Ints) -> Ints:
    """Positions from the lowest key up, by radix sort. Ties keep their order.

    >>> ordered(np.array([700, -2, 700, 3]))
    array([1, 3, 0, 2])
    """
    if len(keys) <= FEW_KEYS:
        return _by_insertion(keys)
    (low, width), order, spare = _range(keys), np.arange(len(keys)), np.empty(len(keys), np.int64)
    place = np.empty(256, np.uint32)  # for each digit, where its next key goes
    for shift in range(0, 64, 8):
        if not width >> shift:
            break
        place[:], before = 0, 0
        for at in range(len(keys)):
            place[(keys[at] - low) >> shift & 255] += 1
        for digit in range(256):
            place[digit], before = before, before + place[digit]
        for at in range(len(keys)):
            digit = (keys[np.uint64(order[at])] - low) >> shift & 255
            spare[place[digit]] = order[at]
            place[digit] += 1
        order, spare = spare, order
    return order


@inner
def lowest(keys: Ints, count: int) -> Ints:
    """The first `count` of `ordered(keys)`. A histogram rules most of the others out unsorted.

    >>> lowest(np.array([700, -2, 700, 3]), 3)
    array([1, 3, 0])
    """
    (low, width), bins, shift = _range(keys), np.zeros(512, np.uint32), 0
    while width >> shift >= len(bins):
        shift += 1
    for at in range(len(keys)):
        bins[np.uint64((keys[at] - low) >> shift)] += 1
    last, size = -1, 0
    while size < min(count, len(keys)):
        last, size = last + 1, size + bins[last + 1]
    kept, its_key, filled = np.empty(size + 1, np.int64), np.empty(size + 1, np.int64), np.uint64(0)
    for at in range(len(keys)):
        kept[filled], its_key[filled] = at, keys[at]
        filled += np.uint64((keys[at] - low) >> shift <= last)
    order = ordered(its_key[:size])[:count]
    for at in range(len(order)):
        order[at] = kept[order[at]]
    return order


@inner
def highest(values: Floats, count: int) -> Floats:
    """The `count` highest of the values that are above 0, from the top down, and then zeros.

    >>> highest(np.array([0.5, 0, 2, -1]), 3)
    array([2. , 0.5, 0. ])
    """
    keys, size, best = np.empty(len(values) + 1, np.int64), np.uint64(0), np.zeros(count)
    for bits in values.view(np.int64):  # which are in the order of the values
        keys[size] = -max(bits, 0)
        size += np.uint64(bits > 0)
    for place, at in enumerate(lowest(keys[:size], count)):
        best.view(np.int64)[place] = -keys[at]
    return best


@compiled
def by_size(values: Floats) -> Ints:
    """Positions from the highest value down to 0. All may be tiny, so ties go by their ratio.

    >>> by_size(np.array([0, 3e-20, 1e-20 + 2e-20, 4e-20]))
    array([3, 1, 2, 0])
    """
    keys = np.empty(len(values), np.int64)
    for at in range(len(values)):
        keys[at] = np.rint(np.log(values[at] + 1e-300) * -(10.0**PLACES))
    return ordered(keys)
