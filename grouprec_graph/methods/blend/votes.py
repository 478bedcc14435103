"""The neighbors' votes: for the whole catalog, to pick candidates, and then for those alone."""

from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Flags, Floats, Ints
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import APPROVAL, Items, Rows
from grouprec_graph.methods.blend import trust
from grouprec_graph.methods.blend.settings import settings_of
from grouprec_graph.methods.blend.weights import weigh
from grouprec_graph.methods.context import Context


class Voters(NamedTuple):
    """For each link: its member, its weight, and the mean of that person's ratings."""

    owner: Ints
    weight: Floats
    mean: Floats
    midpoint: float
    overall: float
    half_vote: float


class Votes(NamedTuple):
    """Member u has `votes` for the items `key`, from `ends[u]` up to `ends[u + 1]`."""

    voters: Voters
    ends: Ints
    key: Ints
    votes: Floats
    length: Floats  # of each member's vector of votes
    voice: Floats  # evens the members out: a long history draws many votes, yet is one person's


def count_votes(context: Context) -> Votes:
    near, settings, summary = context.neighborhood, settings_of(context.options), context.summary
    norms = summary.scale.midpoint, summary.mean, settings.half_vote
    voters = Voters(near.owner, context.once(weigh).vote, near.mean, *norms)
    ends, key, votes, length = _tally(
        near.members.rows, near.bounds, near.others.rows, voters, summary.keys
    )
    history = np.minimum(context.counts, settings.long_history) + 1
    voice = 100 * history**settings.by_history * (length + settings.quiet) ** settings.by_loudness
    return Votes(voters, ends, key, votes, length, voice)


def favorites(context: Context, allowed: Flags, size: int) -> Ints:
    """The keys of the group's `size` best allowed items, and of each member's own best."""
    _, ends, key, votes, _, voice = context.once(count_votes)
    each = max(int(size / settings_of(context.options).own_share), 1)
    return _favorites(ends, key, votes, context.weights * voice, allowed, size, each)


def popularity(context: Context, items: Items) -> Floats:
    """Members × items: the votes from everyone at large."""
    return context.once(trust.need)[:, None] * (items.approval / (APPROVAL * context.summary.users))


def relevance(context: Context, votes: Floats, items: Items) -> Floats:
    """votes², so that a strong match beats many weak ones, less for fame as histories grow."""
    by_fame = settings_of(context.options).by_fame * (1 - context.once(trust.need))
    fame: Floats = (items.raters + 1.0) ** by_fame[:, None]
    return context.once(count_votes).voice[:, None] * (votes * votes) * fame


def own_votes(context: Context, member: Ints, ratings: Floats) -> Floats:
    """What these members' own ratings count for, on the scale of their votes."""
    counted, settings = context.once(count_votes), settings_of(context.options)
    means, voters = context.neighborhood.own_mean[member].tolist(), counted.voters
    cast = [
        _vote(rating, *_bars(mean, voters.midpoint, voters.overall), voters.half_vote)
        for rating, mean in zip(ratings.tolist(), means, strict=True)
    ]
    return settings.own_vote * np.multiply(counted.length[member] + settings.quiet, cast)


@compiled
def _bars(mean: float, midpoint: float, overall: float) -> tuple[float, float]:
    """For a person with this mean: the lowest rating that votes, and the lowest that likes.

    A rating casts no vote if it is below the scale's midpoint, and also below the person's mean or
    the dataset's.
    """
    floor = min(midpoint, max(mean, overall))
    return floor - TOLERANCE, max(mean, floor) - TOLERANCE


@compiled
def _vote(rating: float, floor: float, bar: float, half: float) -> float:
    return half * (rating >= floor) + (1 - half) * (rating >= bar)


@compiled
def _tally(
    own: Rows, bounds: Ints, others: Rows, voters: Voters, keys: int
) -> tuple[Ints, Ints, Floats, Floats]:
    """Each member's votes for the items that they have not rated. See `Votes`."""
    (start, stop, item, value), (_, weight, mean, midpoint, overall, half) = others, voters
    members, room = len(own.start), 0
    for row in range(len(start)):
        room += (stop[row] - start[row]) * (weight[row] > 0)
    room = min(room, keys * members) + 1
    voted, votes, length = np.empty(room, np.uint32), np.empty(room), np.zeros(members)
    ends, total, count = np.zeros(members + 1, np.int64), np.zeros(keys), np.uint64(0)
    for member in range(members):
        rated = own.item[own.start[member] : own.stop[member]]
        total[rated] = 1  # so that they never look new
        for row in range(bounds[2 * member], bounds[2 * member + 2]):
            if weight[row] > 0:
                floor, bar = _bars(mean[row], midpoint, overall)
                for entry in range(np.uint64(start[row]), np.uint64(stop[row])):
                    key, cast = item[entry], weight[row] * _vote(value[entry], floor, bar, half)
                    voted[count] = key
                    count += np.uint64((total[key] == 0) & (cast > 0))
                    total[key] += cast
        ends[member + 1], squares = count, 0.0
        for at in range(np.uint64(ends[member]), count):
            votes[at], total[voted[at]] = total[voted[at]], 0
            squares += votes[at] * votes[at]
        length[member] = np.sqrt(squares)
        total[rated] = 0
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
def _favorites(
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


class Heard(NamedTuple):
    """What the neighbors say of some items. Each table is members × items."""

    votes: Floats
    moves: Floats  # Σ say · (rating − center)
    say: Floats
    fans: Ints  # who liked each item: in row 1 like-minded neighbors, in row 2 trusted outsiders


def hear(context: Context, slot: Ints, columns: int, say: Floats, by_link: bool = False) -> Heard:
    """With `by_link`, the tables have a row for each link in place of each member."""
    near, weights = context.neighborhood, context.once(weigh)
    voters, rows = context.once(count_votes).voters, len(context.members)
    if by_link:
        voters, rows = voters._replace(owner=np.arange(len(say))), len(say)
    sums = np.zeros((3, rows, columns))
    fans = _hear(
        near.others.rows,
        near.others.key,
        voters,
        near.contact,
        near.trusts,
        weights.pearson,
        say,
        weights.center,
        slot,
        sums,
    )
    return Heard(sums[0], sums[1], sums[2], fans)


@compiled
def _hear(
    others: Rows,
    person: Ints,
    voters: Voters,
    contact: Flags,
    trusts: Floats,
    pearson: Floats,
    say: Floats,
    center: Floats,
    slot: Ints,
    sums: Floats,
) -> Ints:
    (start, stop, item, value), (owner, weight, mean, midpoint, overall, half) = others, voters
    fans, hits = np.zeros((3, sums.shape[2]), np.int64), np.empty(sums.shape[2] + 1, np.uint64)
    counted = np.zeros(person.max() + 1 if len(person) else 0, np.uint8)
    counted[person[trusts > 0]] = 1  # a trusted person never counts as like-minded
    for row in range(len(start)):
        found = np.uint64(0)
        for entry in range(np.uint64(start[row]), np.uint64(stop[row])):
            hits[found] = entry
            found += np.uint64(slot[item[entry]] >= 0)
        alike = weight[row] > 0 and pearson[row] > -TOLERANCE
        kind = 2 * (trusts[row] > 0) if contact[row] else 1 * alike
        new, own = np.uint64(kind & ~counted[person[row]]), np.uint64(owner[row])
        counted[person[row]] |= kind
        floor, bar = _bars(mean[row], midpoint, overall)
        for at in range(found):
            column, rating = np.uint32(slot[item[hits[at]]]), value[hits[at]]
            sums[0, own, column] += weight[row] * _vote(rating, floor, bar, half)
            sums[1, own, column] += say[row] * (rating - center[row])
            sums[2, own, column] += say[row]
            fans[new, column] += rating >= bar
    return fans
