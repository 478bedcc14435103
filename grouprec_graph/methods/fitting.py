"""The neighbors' weights, solved for jointly: a local EASE (Steck, 2019), in its dual form."""

import numpy as np

from grouprec_graph.arrays import TOLERANCE, Floats, Ints
from grouprec_graph.compiling import compiled

LUKEWARM = 0.6  # what a rating below one's own mean counts for, where a liked item counts 1
PENALTY = 22.0
SWEEPS = 4


@compiled
def fit(
    own_start: Ints,
    own_stop: Ints,
    own_item: Ints,
    own_value: Floats,
    own_mean: Floats,
    item_count: Ints,
    bounds: Ints,
    start: Ints,
    stop: Ints,
    item: Ints,
    value: Floats,
    mean: Floats,
    keys: int,
) -> Floats:
    """For each member u, the weights a ≥ 0 of their candidates that best rebuild u's history.

    A few sweeps of coordinate descent, closest candidate first, on

        Σ_i (x(u,i)·(30 / c(i))^⅛ − Σ_v a(v)·x(v,i))² + PENALTY · Σ_v n(v)^⅜ · a(v)²

    where x is 1 for an item that the person liked, LUKEWARM for another that they rated, and else
    0. Neighbors who repeat each other share one weight, and those who add nothing get none.
    """
    weight, left = np.zeros(len(start)), np.zeros(keys)
    penalty, stride = np.empty(len(start)), np.empty(len(start))
    for member in range(len(own_start)):
        first, last, room = bounds[2 * member], bounds[2 * member + 1], 0
        for row in range(first, last):
            room += stop[row] - start[row]
        strength, key, at = np.empty(room), np.empty(room, np.uint32), np.uint64(0)
        ends = np.zeros(last - first + 1, np.uint64)
        for row in range(first, last):
            size, bar = float(stop[row] - start[row]), mean[row] - TOLERANCE
            squares = penalty[row] = PENALTY * np.sqrt(np.sqrt(size * np.sqrt(size)))
            for entry in range(np.uint64(start[row]), np.uint64(stop[row])):
                x = LUKEWARM + (1 - LUKEWARM) * (value[entry] >= bar)
                strength[at], key[at], squares, at = (
                    x,
                    item[entry],
                    squares + x * x,
                    at + np.uint64(1),
                )
            stride[row], ends[row - first + 1] = 1 / squares, at
        for own in range(own_start[member], own_stop[member]):
            x = 1.0 if own_value[own] >= own_mean[member] - TOLERANCE else LUKEWARM
            left[own_item[own]] = x * np.sqrt(np.sqrt(np.sqrt(30 / item_count[own])))
        for _ in range(SWEEPS):
            for row in range(first, last):
                low, high = ends[row - first], ends[row - first + 1]
                pull = -penalty[row] * weight[row]
                for entry in range(low, high):
                    pull += strength[entry] * left[key[entry]]
                step = max(pull * stride[row], -weight[row])
                if step != 0:
                    weight[row] += step
                    for entry in range(low, high):
                        left[key[entry]] -= step * strength[entry]
        left[:] = 0
    return weight
