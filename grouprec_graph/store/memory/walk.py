"""The compiled loops that follow rating edges in memory."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grouprec_graph.core.arrays import Floats, Ints
from grouprec_graph.core.compiling import compiled, inner
from grouprec_graph.core.graph import HEAVY, Rows
from grouprec_graph.core.means import means
from grouprec_graph.core.sorting import lowest, ordered
from grouprec_graph.core.tables import NO_MINUTE

_SIZES = np.arange(HEAVY + 1.0)
DIVISORS = np.sqrt(_SIZES * np.sqrt(_SIZES))  # n^¾, for each number of ratings n

type Minutes = NDArray[np.int32]
type Places = NDArray[np.int64]
type Runs = tuple[Places, Places, NDArray[np.uint32], Floats]  # as in `Rows`
type Links = tuple[Floats, Ints, Floats, Floats, Floats]  # mean, bounds, trusts, trusted, ties


class Edges(NamedTuple):
    """A graph's arrays. Users are rows, and a start and a stop bound one row's run."""

    profiles: Rows
    minutes: Minutes  # for each rating
    mean: Floats  # for each user
    rank: Ints  # of their id
    ties: Floats  # their number of trust edges
    contacts: tuple[Ints, Ints, Ints, Floats, Floats]  # start, stop, who, trust given, trust got
    raters: tuple[Ints, Ints, Ints]  # by item key: start, stop, who
    item_rank: Ints
    divisors: Floats


@compiled
def around(
    edges: Edges, members: Ints, guests: Rows, neighbors: int, walk: int, contacts: int
) -> tuple[Runs, Minutes, Ints, Floats, tuple[Ints, Places, Places], Links]:
    """For a `Neighborhood`: the members' ratings with their minutes, keys and means; the linked
    people's rows and runs; and the rest. A member below 0 is that row of `guests`, from its end."""
    own, minutes, keys = _own(edges, members, guests)
    linked, bounds, trust = _links(edges, members, own, keys, neighbors, walk, contacts)
    start, stop, mean = _runs(edges, linked)
    count, ratings = len(linked), (own.start, own.stop, own.item, own.value)
    links = mean, bounds, trust[0][:count], trust[1][:count], trust[2][:count]
    return ratings, minutes, keys, means(own), (linked, start, stop), links


@inner
def _links(
    edges: Edges, members: Ints, own: Rows, keys: Ints, neighbors: int, walk: int, contacts: int
) -> tuple[Ints, Ints, Floats]:
    """Each member's candidates and then their contacts: who, the bounds, and the rows `trusts`,
    `trusted` and `ties`, which may run on past the last link."""
    first, last, who, given, got = edges.contacts
    room, inside = len(members) * min(neighbors, len(first)), np.zeros(len(first), np.bool_)
    for member in members:
        if member >= 0:
            room, inside[member] = room + min(last[member] - first[member], contacts), True
    linked, trust = np.empty(room, np.int64), np.zeros((3, room))
    bounds, count = np.zeros(2 * len(members) + 1, np.int64), 0
    for at, member in enumerate(members):
        if neighbors:
            items = _rarest(edges, keys[own.start[at] : own.stop[at]], walk)
            for other in _closest(edges, items, members, neighbors):
                linked[count], count = other, count + 1
        bounds[2 * at + 1] = count
        if member >= 0:
            for entry in range(first[member], min(last[member], first[member] + contacts)):
                if not inside[who[entry]]:
                    linked[count], trust[2, count] = who[entry], edges.ties[who[entry]]
                    trust[0, count], trust[1, count] = given[entry], got[entry]
                    count += 1
        bounds[2 * at + 2] = count
    return linked[:count], bounds, trust


@inner
def _runs(edges: Edges, people: Ints) -> tuple[Places, Places, Floats]:
    """Where these people's ratings start and stop, and their means."""
    (first, last, item, value), size = edges.profiles, len(people)
    start, stop, mean = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size)
    for at, person in enumerate(people):
        start[at], stop[at], mean[at] = first[person], last[person], edges.mean[person]
        # Reading both ends here fetches many runs at once. Later loops would wait for each in turn.
        if stop[at] > start[at]:
            ends = value[start[at]] + item[start[at]] + value[stop[at] - 1] + item[stop[at] - 1]
            mean[at] += 0 * ends
    return start, stop, mean


@inner
def _own(edges: Edges, members: Ints, guests: Rows) -> tuple[Rows, Minutes, Ints]:
    """The members' ratings, packed; the minute of each; and its key, as `Facts` takes it."""
    ends = np.zeros(len(members) + 1, np.int64)
    for at, member in enumerate(members):
        start, stop, _, _ = edges.profiles if member >= 0 else guests
        ends[at + 1] = ends[at] + stop[member] - start[member]
    own = Rows(ends[:-1], ends[1:], np.empty(ends[-1], np.uint32), np.empty(ends[-1]))
    minutes, keys = np.empty(ends[-1], np.int32), np.empty(ends[-1], np.int64)
    for at, member in enumerate(members):
        start, _, item, value = edges.profiles if member >= 0 else guests
        for entry in range(ends[at], ends[at + 1]):
            stored = start[member] + entry - ends[at]
            own.item[entry], own.value[entry], keys[entry] = (
                item[stored],
                value[stored],
                item[stored],
            )
            minutes[entry] = edges.minutes[stored] if member >= 0 else NO_MINUTE
    return own, minutes, keys


@inner
def _rarest(edges: Edges, items: Ints, walk: int) -> Ints:
    """The rarest of these items that have at most `walk` ratings together, and one at least."""
    (start, stop, _), fame = edges.raters, np.empty(len(items), np.int64)
    for at, item in enumerate(items):
        fame[at] = (stop[item] - start[item]) * len(start) + edges.item_rank[item]
    chosen = ordered(fame)
    for at in range(len(chosen)):
        chosen[at] = items[chosen[at]]
        walk -= stop[chosen[at]] - start[chosen[at]]
        if at and walk < 0:
            return chosen[:at]
    return chosen


@inner
def _closest(edges: Edges, items: Ints, members: Ints, count: int) -> Ints:
    """So many of the outsiders who rated any of these items: by closeness, then by id."""
    (first, last, raters), (start, stop, _, _), rank = edges.raters, edges.profiles, edges.rank
    overlap, met = np.zeros(len(start), np.int32), np.empty(len(start) + 1, np.uint32)
    walked, found, kept = 0, np.uint64(0), np.uint64(0)
    for member in members:
        if member >= 0:
            overlap[member] = -(2**30)
    for item in items:
        walked += last[item] - first[item]
    crowded = walked > len(start)  # then it is quicker to see afterward who was met
    for item in items:
        run = raters[first[item] : last[item]]
        rarity = np.int32(4096 / np.sqrt(np.sqrt(max(len(run), 1))))
        for at in range(len(run)):
            before = overlap[run[at]]
            overlap[run[at]] = before + rarity
            if not crowded:
                met[found] = run[at]
                found += np.uint64(before == 0)
    if crowded:
        for rater in range(len(start)):
            met[found] = rater
            found += np.uint64(overlap[rater] > 0)
    distance, divisors = np.empty(found, np.int64), edges.divisors
    for at in range(found):
        other = met[at]
        ratings = stop[other] - start[other]
        closeness = int(4096.0 * overlap[other] / divisors[np.uint64(min(ratings, HEAVY))])
        met[kept], distance[kept] = other, rank[other] - closeness * len(start)
        kept += np.uint64(ratings <= HEAVY)
    closest = lowest(distance[:kept], count)
    for at in range(len(closest)):
        closest[at] = met[closest[at]]
    return closest


@compiled
def ratings_of(edges: Edges, keys: Ints) -> Floats:
    """Every rating of each of these items, one item after another."""
    (raters_start, raters_stop, raters), (start, stop, item, value) = edges.raters, edges.profiles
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
