"""The compiled loops that follow rating edges in memory."""

import numpy as np

from grouprec_graph.arrays import Floats, Ints
from grouprec_graph.compiling import compiled
from grouprec_graph.graph import HEAVY

RANK = 2**31 - 1


@compiled
def walked(items: Ints, raters: Ints, rank: Ints, edges: int) -> Ints:
    """The rarest of these items that have at most so many ratings together, and one at least."""
    rarity, total = np.empty(len(items), np.int64), 0
    for at in range(len(items)):
        rarity[at] = raters[items[at]] * (RANK + 1) + rank[items[at]]
        total += raters[items[at]]
    if total <= edges:
        return items
    kept, count, total = np.empty_like(items), 0, 0
    for at in rarity.argsort():
        total += raters[items[at]]
        if count and total > edges:
            break
        kept[count], count = items[at], count + 1
    return kept[:count]


@compiled
def closeness(
    items: Ints,
    raters_start: Ints,
    raters_stop: Ints,
    raters: Ints,
    start: Ints,
    stop: Ints,
    rank: Ints,
    members: Ints,
) -> Ints:
    """The outsiders who rated any of these items, as numbers that sort the closest first.

    Each is −closeness (see `Circle`) in the high bits, and the rank of their id under RANK.
    """
    overlap = np.zeros(len(start), np.int32)
    for member in members:
        overlap[member] = -(2**30)
    met, count = np.empty(len(start) + 1, np.uint32), np.uint64(0)
    for item in items:
        run = raters[raters_start[item] : raters_stop[item]]
        rarity = np.int32(4096 / np.sqrt(np.sqrt(len(run))))
        for at in range(len(run)):
            before = overlap[run[at]]
            met[count], overlap[run[at]] = run[at], before + rarity
            count += np.uint64(before == 0)
    found, kept = np.empty(count, np.int64), np.uint64(0)
    for rater in met[:count]:
        ratings = float(stop[rater] - start[rater])
        close = int(4096.0 * overlap[rater] / np.sqrt(ratings * np.sqrt(ratings)))
        found[kept] = rank[rater] - close * (RANK + 1)
        kept += np.uint64(ratings <= HEAVY)
    return found[:kept]


@compiled
def links(
    members: Ints,
    near: Ints,
    ends: Ints,
    start: Ints,
    stop: Ints,
    contact: Ints,
    given: Floats,
    got: Floats,
    most: int,
) -> tuple[Ints, Ints, Floats, Floats]:
    """Each member's run of `near`, then the outsiders among their `most` strongest contacts.

    Returns those people, and a `Circle`'s `bounds`, `trusts` and `trusted`.
    """
    room, inside = len(near), np.zeros(len(start), np.bool_)
    for member in members:
        room, inside[member] = room + min(stop[member] - start[member], most), True
    linked, trusts, trusted = np.empty(room, np.int64), np.zeros(room), np.zeros(room)
    bounds, count = np.zeros(2 * len(members) + 1, np.int64), 0
    for at, member in enumerate(members):
        for entry in range(ends[at], ends[at + 1]):
            linked[count], count = near[entry], count + 1
        bounds[2 * at + 1] = count
        for entry in range(start[member], min(stop[member], start[member] + most)):
            if not inside[contact[entry]]:
                linked[count] = contact[entry]
                trusts[count], trusted[count] = given[entry], got[entry]
                count += 1
        bounds[2 * at + 2] = count
    return linked[:count], bounds, trusts[:count], trusted[:count]


@compiled
def ratings_of(
    keys: Ints,
    raters_start: Ints,
    raters_stop: Ints,
    raters: Ints,
    start: Ints,
    stop: Ints,
    item: Ints,
    value: Floats,
) -> Floats:
    """Every rating of each of these items, one item after another."""
    size = 0
    for key in keys:
        size += raters_stop[key] - raters_start[key]
    found, count = np.empty(size), 0
    for key in keys:
        for rater in raters[raters_start[key] : raters_stop[key]]:
            low, length = start[rater], stop[rater] - start[rater]
            while length > 1:  # a profile is sorted by key
                half = length // 2
                low += half * (item[low + half] <= key)
                length -= half
            found[count], count = value[low], count + 1
    return found
