"""The compiled loops over people's ratings that several methods share."""

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Floats, Ints
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import Rows


@compiled
def slots(keys: Ints, size: int) -> Ints:
    """For every item key below `size`, its position among these, or −1."""
    slot = np.full(size, -1, np.int32)
    for at, key in enumerate(keys):
        slot[key] = at
    return slot


@compiled
def overlaps(
    own: Rows, own_center: Floats, bounds: Ints, others: Rows, center: Floats, keys: int
) -> Floats:
    """Sums over the items that a member and another person both rated.

    Member u is compared with the rows from `bounds[u]` up to `bounds[u + 1]`. With x and y as the
    two ratings less their centers, the result's rows are |K|, Σx, Σy, Σxy, Σxx and Σyy.
    """
    (own_start, own_stop, own_item, own_value), (start, stop, item, value) = own, others
    sums = np.zeros((6, len(start)))
    above, rated = np.empty(keys), np.zeros(keys, np.uint8)
    hits = np.empty(len(own_item) + 1, np.uint64)
    for member in range(len(own_start)):
        for entry in range(own_start[member], own_stop[member]):
            above[own_item[entry]] = own_value[entry] - own_center[member]
            rated[own_item[entry]] = 1
        for row in range(np.uint64(bounds[member]), np.uint64(bounds[member + 1])):
            count = np.uint64(0)
            for entry in range(np.uint64(start[row]), np.uint64(stop[row])):
                hits[count] = entry
                count += rated[item[entry]]
            sx = sy = sxy = sxx = syy = 0.0
            for at in range(count):
                x, y = above[item[hits[at]]], value[hits[at]] - center[row]
                sx, sy, sxy, sxx, syy = sx + x, sy + y, sxy + x * y, sxx + x * x, syy + y * y
            sums[0, row], sums[1, row], sums[2, row] = count, sx, sy
            sums[3, row], sums[4, row], sums[5, row] = sxy, sxx, syy
        for entry in range(own_start[member], own_stop[member]):
            rated[own_item[entry]] = 0
    return sums


@compiled
def pearson(sums: Floats) -> Floats:
    """Σ_K xy / √(Σ_K x² · Σ_K y²) from `overlaps`, or 0 where that is undefined."""
    correlation = np.zeros(sums.shape[1])
    for row in range(len(correlation)):
        xy, xx, yy = sums[3, row], sums[4, row], sums[5, row]
        if min(xx, yy) > TOLERANCE**2:
            correlation[row] = xy / np.sqrt(xx * yy)
    return correlation


@compiled
def entries(rows: Ints, people: Rows, slot: Ints, room: Ints) -> tuple[Ints, Ints, Floats]:
    """These rows' ratings of the items that have a slot, as (row, slot, value).

    Rows are taken in the order given, and slot s takes its first `room[s]` ratings only.
    """
    start, stop, item, value = people
    left, wanted, most = room.copy(), 0, 0
    for places in room:
        wanted += places
    for row in rows:
        most += stop[row] - start[row]
    size, count = min(wanted, most), 0
    who, where, what = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size)
    for row in rows:
        if count == size:
            break
        items, values = item[start[row] : stop[row]], value[start[row] : stop[row]]
        for at in range(len(items)):
            column = slot[items[at]]
            if column >= 0 and left[column] > 0:
                left[column] -= 1
                who[count], where[count], what[count] = row, column, values[at]
                count += 1
    return who[:count], where[:count], what[:count]


@compiled
def table(people: Rows, slot: Ints, columns: int) -> Floats:
    """People × slots: their ratings, or NaN."""
    start, stop, item, value = people
    ratings = np.full((len(start), columns), np.nan)
    for row in range(len(start)):
        for entry in range(start[row], stop[row]):
            if slot[item[entry]] >= 0:
                ratings[row, slot[item[entry]]] = value[entry]
    return ratings
