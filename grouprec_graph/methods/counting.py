"""The compiled loops that count the neighbors' votes."""

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Flags, Floats, Ints
from grouprec_graph.core.compiling import compiled

HALF_VOTE = 0.6  # for a rating that is not low, yet below the person's own mean


@compiled
def bars(mean: float, midpoint: float, overall: float) -> tuple[float, float]:
    """For a person with this mean: the lowest rating that votes, and the lowest that likes.

    A rating casts no vote if it is below the scale's midpoint, and also below the person's mean or
    the dataset's.
    """
    floor = min(midpoint, max(mean, overall))
    return floor - TOLERANCE, max(mean, floor) - TOLERANCE


@compiled
def vote(rating: float, floor: float, bar: float) -> float:
    return HALF_VOTE * (rating >= floor) + (1 - HALF_VOTE) * (rating >= bar)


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
    mean: Floats,
    weight: Floats,
    midpoint: float,
    overall: float,
    keys: int,
) -> tuple[Ints, Ints, Floats, Floats]:
    """Each member's votes for the items that they have not rated. See `Ballots`."""
    members, room = len(own_start), 0
    for row in range(len(start)):
        room += (stop[row] - start[row]) * (weight[row] > 0)
    room = min(room, keys * members) + 1
    voted, votes, length = np.empty(room, np.uint32), np.empty(room), np.zeros(members)
    ends, total, count = np.zeros(members + 1, np.int64), np.zeros(keys), np.uint64(0)
    for member in range(members):
        for own in range(own_start[member], own_stop[member]):
            total[own_item[own]] = 1  # so that it never looks new
        for row in range(bounds[2 * member], bounds[2 * member + 2]):
            if weight[row] > 0:
                floor, bar = bars(mean[row], midpoint, overall)
                for entry in range(np.uint64(start[row]), np.uint64(stop[row])):
                    key, cast = item[entry], weight[row] * vote(value[entry], floor, bar)
                    voted[count] = key
                    count += np.uint64((total[key] == 0) & (cast > 0))
                    total[key] += cast
        ends[member + 1], squares = count, 0.0
        for at in range(np.uint64(ends[member]), count):
            votes[at], total[voted[at]] = total[voted[at]], 0
            squares += votes[at] * votes[at]
        length[member] = np.sqrt(squares)
        for own in range(own_start[member], own_stop[member]):
            total[own_item[own]] = 0
    return ends, voted[:count], votes[:count], length


@compiled
def _mark_best(keys: Ints, values: Floats, allowed: Flags, count: int, marks: Flags) -> None:
    """Mark the allowed keys with the `count` highest values, and any that tie with the last."""
    heap = np.zeros(min(count, len(keys)) + 1)  # the highest so far, with their lowest at 1
    size = len(heap) - 1
    for at in range(len(keys)):
        if values[at] > heap[1] and allowed[keys[at]]:
            place, child = 1, 2
            while child <= size:
                child += child < size and heap[child + 1] < heap[child]
                if heap[child] >= values[at]:
                    break
                heap[place], place, child = heap[child], child, 2 * child
            heap[place] = values[at]
    for at in range(len(keys)):
        if values[at] >= heap[1] * (1 - TOLERANCE) and allowed[keys[at]]:
            marks[keys[at]] = True


@compiled
def favorites(
    ends: Ints, key: Ints, votes: Floats, voice: Floats, allowed: Flags, size: int, each: int
) -> Ints:
    """The group's `size` best allowed items by Σ voice · votes², and each member's `each` best."""
    total, marks = np.zeros(len(allowed)), np.zeros(len(allowed), np.bool_)
    met, count = np.empty(len(key) + 1, np.uint32), np.uint64(0)
    for member in range(len(voice)):
        run = slice(ends[member], ends[member + 1])
        _mark_best(key[run], votes[run], allowed, each, marks)
        for at in range(np.uint64(ends[member]), np.uint64(ends[member + 1])):
            met[count] = key[at]
            count += np.uint64(total[key[at]] == 0)
            total[key[at]] += voice[member] * votes[at] * votes[at]
    summed, best, kept = np.empty(count), np.empty(count, np.int64), 0
    for at in range(count):
        summed[at] = total[met[at]]
    _mark_best(met[:count], summed, allowed, size, marks)
    for at in range(count):
        if marks[met[at]]:
            best[kept], kept = met[at], kept + 1
    return best[:kept]


@compiled
def gather(
    owner: Ints,
    owners: int,
    person: Ints,
    people: int,
    start: Ints,
    stop: Ints,
    item: Ints,
    value: Floats,
    mean: Floats,
    weight: Floats,
    midpoint: float,
    overall: float,
    contact: Flags,
    trusts: Floats,
    pearson: Floats,
    say: Floats,
    center: Floats,
    slot: Ints,
    columns: int,
) -> tuple[Floats, Ints]:
    """Three tables of owners × slots: votes, Σ say · (rating − center), and Σ say.

    Also counts the different people who liked each item: in row 1, neighbors who have a weight
    and do not disagree with the member; in row 2, trusted outsiders.
    """
    sums, fans = np.zeros((3, owners, columns)), np.zeros((3, columns), np.int64)
    counted, hits = np.zeros(people, np.uint8), np.empty(columns + 1, np.uint64)
    for row in range(len(start)):
        found = np.uint64(0)
        for entry in range(np.uint64(start[row]), np.uint64(stop[row])):
            hits[found] = entry
            found += np.uint64(slot[item[entry]] >= 0)
        kind = (
            2 * (trusts[row] > 0)
            if contact[row]
            else 1 * (weight[row] > 0 and pearson[row] > -TOLERANCE)
        )
        new, own = np.uint64(kind & ~counted[person[row]]), np.uint64(owner[row])
        counted[person[row]] |= kind
        floor, bar = bars(mean[row], midpoint, overall)
        for at in range(found):
            column, rating = np.uint32(slot[item[hits[at]]]), value[hits[at]]
            sums[0, own, column] += weight[row] * vote(rating, floor, bar)
            sums[1, own, column] += say[row] * (rating - center[row])
            sums[2, own, column] += say[row]
            fans[new, column] += rating >= bar
    return sums, fans
