"""The compiled loops of the vote: fitting the neighbors' weights and counting their votes."""

import numpy as np

from grouprec_graph.arrays import TOLERANCE, Floats, Ints, compiled

LUKEWARM = 0.6  # what a rating below one's own mean counts for, where a liked item counts 1
SWEEPS = 4


@compiled
def fit(
    own_start: Ints,
    own_stop: Ints,
    own_item: Ints,
    target: Floats,
    bounds: Ints,
    start: Ints,
    stop: Ints,
    item: Ints,
    value: Floats,
    mean: Floats,
    penalty: Floats,
    keys: int,
) -> Floats:
    """For each member, the weights a ≥ 0 of their candidates that best rebuild their history.

    A few sweeps of coordinate descent, closest candidate first, on
    Σ_i (target(i) − Σ_v a(v)·x(v,i))² + Σ_v penalty(v)·a(v)², where x(v,i) is 1 for an item that
    v liked, LUKEWARM for another that v rated, and else 0. Neighbors who repeat each other thus
    share one weight. It is EASE (Steck, 2019) in its dual form, on one neighborhood.
    """
    weight, size, left = np.zeros(len(start)), np.empty(len(start)), np.zeros(keys)
    for member in range(len(own_start)):
        first, last, room = bounds[2 * member], bounds[2 * member + 1], 0
        for row in range(first, last):
            room += stop[row] - start[row]
        strength, at = np.empty(room), 0
        for row in range(first, last):
            squares, bar = penalty[row], mean[row] - TOLERANCE
            for rating in value[start[row] : stop[row]]:
                x = 1.0 if rating >= bar else LUKEWARM
                strength[np.uint64(at)], squares, at = x, squares + x * x, at + 1
            size[row] = squares
        for entry in range(own_start[member], own_stop[member]):
            left[own_item[entry]] = target[entry]
        for _ in range(SWEEPS):
            at = 0
            for row in range(first, last):
                items = item[start[row] : stop[row]]
                xs, at = strength[at : at + len(items)], at + len(items)
                pull = -penalty[row] * weight[row]
                for entry in range(len(items)):
                    pull += xs[entry] * left[items[entry]]
                step = max(pull / size[row], -weight[row])
                if abs(step) > 0:
                    weight[row] += step
                    for entry in range(len(items)):
                        left[items[entry]] -= step * xs[entry]
        left[:] = 0
    return weight


@compiled
def vote(rating: float, floor: float, bar: float) -> float:
    """1 from the bar of liking up, nothing below the floor, and LUKEWARM between."""
    return LUKEWARM * (rating >= floor) + (1 - LUKEWARM) * (rating >= bar)


@compiled
def tally(
    own_start: Ints,
    own_stop: Ints,
    own_item: Ints,
    bounds: Ints,
    start: Ints,
    stop: Ints,
    item: Ints,
    value: Floats,
    weight: Floats,
    floor: Floats,
    bar: Floats,
    keys: int,
) -> tuple[Ints, Ints, Floats]:
    """Each member's votes for the items that they have not rated: bounds, item keys and votes."""
    room = 0
    for row in range(len(start)):
        room += (stop[row] - start[row]) * (weight[row] > 0)
    room = min(room, keys * len(own_start)) + 1
    voted, votes = np.empty(room, np.uint32), np.empty(room)
    ends, total, count = np.zeros(len(own_start) + 1, np.int64), np.zeros(keys), np.uint64(0)
    for member in range(len(own_start)):
        rated = own_item[own_start[member] : own_stop[member]]
        for key in rated:
            total[key] = 1  # so that it never looks new
        for row in range(bounds[2 * member], bounds[2 * member + 2]):
            if weight[row] > 0:
                items, values = item[start[row] : stop[row]], value[start[row] : stop[row]]
                for entry in range(len(items)):
                    key, cast = (
                        items[entry],
                        weight[row] * vote(values[entry], floor[row], bar[row]),
                    )
                    voted[count] = key
                    count += np.uint64((total[key] == 0) & (cast > 0))
                    total[key] += cast
        ends[member + 1] = count
        for at in range(ends[member], ends[member + 1]):
            votes[at], total[voted[at]] = total[voted[at]], 0
        for key in rated:
            total[key] = 0
    return ends, voted[:count], votes[:count]


@compiled
def gather(
    owner: Ints,
    owners: int,
    start: Ints,
    stop: Ints,
    item: Ints,
    value: Floats,
    weight: Floats,
    floor: Floats,
    bar: Floats,
    agreement: Floats,
    center: Floats,
    fan: Ints,
    slot: Ints,
    columns: int,
) -> tuple[Floats, Ints]:
    """For each owner and slot: the votes, Σ agreement · (rating − center), and Σ agreement.

    Also counts those who liked each item. Bit 0 of a row's `fan` counts it as a neighbor, and
    bit 1 as someone trusted.
    """
    sums, fans = np.zeros((owners, columns, 3)), np.zeros((4, columns), np.int64)
    for row in range(len(start)):
        items, values = item[start[row] : stop[row]], value[start[row] : stop[row]]
        own, liked = sums[owner[row]], fans[fan[row]]
        for entry in range(len(items)):
            if slot[items[entry]] >= 0:
                column, rating = np.uint32(slot[items[entry]]), values[entry]
                own[column, 0] += weight[row] * vote(rating, floor[row], bar[row])
                own[column, 1] += agreement[row] * (rating - center[row])
                own[column, 2] += agreement[row]
                liked[column] += rating >= bar[row]
    return sums, fans
