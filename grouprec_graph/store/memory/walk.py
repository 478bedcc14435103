"""The compiled loops that follow rating edges in memory."""

import numpy as np

from grouprec_graph.core.arrays import Floats, Ints
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import HEAVY

RANK = 2**31 - 1
_SIZES = np.arange(HEAVY + 1.0)
DIVISORS = np.sqrt(_SIZES * np.sqrt(_SIZES))  # n^¾, for each number of ratings n


def rarest(items: Ints, raters: Ints, rank: Ints, edges: int) -> Ints:
    """The rarest of these items that have at most so many ratings together, and one at least."""
    items = items[(raters[items] * (RANK + 1) + rank[items]).argsort()]
    return items[: max(raters[items].cumsum().searchsorted(edges, "right"), 1)]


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
    divisors: Floats,
    edges: int,
) -> Ints:
    """The outsiders who rated any of these items, as numbers that sort the closest first.

    Each is −closeness (see `Neighborhood`) in the high bits, and the rank of their id under RANK.
    """
    overlap, met = np.zeros(len(start), np.int32), np.empty(len(start) + 1, np.uint32)
    for member in members:
        overlap[member] = -(2**30)
    count, crowded = np.uint64(0), edges > len(start)  # then it is quicker to look them up after
    for item in items:
        run = raters[raters_start[item] : raters_stop[item]]
        rarity = np.int32(4096 / np.sqrt(np.sqrt(len(run))))
        for at in range(len(run)):
            before = overlap[run[at]]
            overlap[run[at]] = before + rarity
            if not crowded:
                met[count] = run[at]
                count += np.uint64(before == 0)
    if crowded:
        for rater in range(len(start)):
            met[count] = rater
            count += np.uint64(overlap[rater] > 0)
    found, kept = np.empty(count, np.int64), np.uint64(0)
    for at in range(count):
        ratings = stop[met[at]] - start[met[at]]
        close = int(4096.0 * overlap[met[at]] / divisors[np.uint64(min(ratings, HEAVY))])
        found[kept] = rank[met[at]] - close * (RANK + 1)
        kept += np.uint64(ratings <= HEAVY)
    return found[:kept]


@compiled
def links(
    members: Ints,
    near: Ints,
    ends: Ints,
    at_rank: Ints,
    start: Ints,
    stop: Ints,
    contact: Ints,
    given: Floats,
    got: Floats,
    edges: Floats,
    most: int,
) -> tuple[Ints, Ints, Floats, Floats, Floats]:
    """Each member's run of `near` (see `closeness`), then the outsiders among `most` contacts.

    `members` has the stored ones; `start` and `stop` bound the contacts of each, guests included.
    Returns those people, and a `Neighborhood`'s `bounds`, `trusts`, `trusted` and `ties`.
    """
    room, inside = len(near), np.zeros(len(edges), np.bool_)
    for member in members:
        inside[member] = True
    for at in range(len(start)):
        room += min(stop[at] - start[at], most)
    linked, trust = np.empty(room, np.int64), np.zeros((3, room))
    bounds, count = np.zeros(2 * len(start) + 1, np.int64), 0
    for at in range(len(start)):
        for entry in range(ends[at], ends[at + 1]):
            linked[count], count = at_rank[near[entry] & RANK], count + 1
        bounds[2 * at + 1] = count
        for entry in range(start[at], min(stop[at], start[at] + most)):
            if not inside[contact[entry]]:
                linked[count], trust[2, count] = contact[entry], edges[contact[entry]]
                trust[0, count], trust[1, count] = given[entry], got[entry]
                count += 1
        bounds[2 * at + 2] = count
    return linked[:count], bounds, trust[0][:count], trust[1][:count], trust[2][:count]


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
