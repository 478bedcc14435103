"""The compiled loops that follow rating edges in memory."""

import numpy as np

from grouprec_graph.arrays import Floats, Ints, compiled
from grouprec_graph.graph import HEAVY


@compiled
def closeness(
    items: Ints,
    raters_start: Ints,
    raters_stop: Ints,
    raters: Ints,
    start: Ints,
    stop: Ints,
    members: Ints,
) -> tuple[Ints, Floats]:
    """The outsiders who rated any of these items, and how close each is. See `Circle`."""
    overlap = np.zeros(len(start), np.int32)
    for member in members:
        overlap[member] = -(2**30)
    met, count = np.empty(len(start) + 1, np.int64), 0
    for item in items:
        run = raters[raters_start[item] : raters_stop[item]]
        rarity = np.int32(4096 / np.sqrt(np.sqrt(len(run))))
        for rater in run:
            met[count] = rater
            count += overlap[rater] == 0
            overlap[rater] += rarity
    close, kept = np.empty(count), 0
    for at in range(count):
        rater = met[at]
        ratings = float(stop[rater] - start[rater])
        met[kept], close[kept] = rater, overlap[rater] / np.sqrt(ratings * np.sqrt(ratings))
        kept += ratings <= HEAVY
    return met[:kept], close[:kept]


@compiled
def ratings_of(
    rows: Ints, keys: Ints, start: Ints, stop: Ints, item: Ints, value: Floats
) -> Floats:
    """The rating by each of these people of the item beside them, which they have rated."""
    found = np.empty(len(rows))
    for at in range(len(rows)):
        low, length = start[rows[at]], stop[rows[at]] - start[rows[at]]
        while length > 1:  # a profile is sorted by key
            half = length // 2
            low += half * (item[low + half] <= keys[at])
            length -= half
        found[at] = value[low]
    return found
