"""The neighbors' weights, solved for jointly: a local EASE (Steck, 2019), in its dual form."""

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Floats, Ints
from grouprec_graph.core.compiling import compiled

LUKEWARM = 0.6  # what a rating below one's own mean counts for, where a liked item counts 1
PENALTY = 22.0
STRIDES = 0.4, 1.0  # a short first sweep leaves something for the later candidates to explain


@compiled
def _strength(rating: float, mean: float) -> float:
    return 1.0 if rating >= mean - TOLERANCE else LUKEWARM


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

    Two sweeps of coordinate descent, closest candidate first, on

        Σ_i (x(u,i)·(30 / c(i))^⅛ − Σ_v a(v)·x(v,i))² + PENALTY · Σ_v n(v)^⅜ · a(v)²

    where x is 1 for an item that the person liked, LUKEWARM for another that they rated, and else
    0. Neighbors who repeat each other share one weight, and those who add nothing get none.
    """
    weight, left, penalty = np.zeros(len(start)), np.zeros(keys), np.empty(len(start))
    for row in range(len(start)):
        size = float(stop[row] - start[row])
        penalty[row] = PENALTY * np.sqrt(np.sqrt(size * np.sqrt(size)))
    for member in range(len(own_start)):
        for own in range(own_start[member], own_stop[member]):
            x = _strength(own_value[own], own_mean[member])
            left[own_item[own]] = x * np.sqrt(np.sqrt(np.sqrt(30 / item_count[own])))
        for stride in STRIDES:
            for row in range(np.uint64(bounds[2 * member]), np.uint64(bounds[2 * member + 1])):
                low, high, usual = np.uint64(start[row]), np.uint64(stop[row]), mean[row]
                pull, squares = -penalty[row] * weight[row], penalty[row]
                for entry in range(low, high):
                    x = _strength(value[entry], usual)
                    pull, squares = pull + x * left[item[entry]], squares + x * x
                step = max(stride * pull / squares, -weight[row])
                if step != 0:
                    weight[row] += step
                    for entry in range(low, high):
                        left[item[entry]] -= step * _strength(value[entry], usual)
        left[:] = 0
    return weight
