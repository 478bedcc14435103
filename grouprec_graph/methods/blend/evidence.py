"""What may be said of the listed items without giving away what any trusted person thinks.

The members' predictions are worked out again as if the people whom they trust had not rated
those items. Where none of them has, these are the very terms of the score.
"""

from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Floats, Ints
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import Facts
from grouprec_graph.methods.blend.ballot import bars
from grouprec_graph.methods.blend.kinds import match
from grouprec_graph.methods.blend.settings import Settings
from grouprec_graph.methods.blend.stage import Near
from grouprec_graph.methods.blend.taste import Asked, View, likenesses, view

LEAST_LIKENESS = 0.01  # below this, an own item is not worth naming
# The columns of `Evidence.counts`.
STRANGERS, TRUSTED_RATERS, TRUSTED_FANS, ALIKE_RATERS, ALIKE_FANS = range(5)
# The last axis of `Evidence.cited`: the item's kind to which the member is most devoted, and the
# rows of the two own items most like it that raised the prediction, and of one that lowered it.
KIND, RAISED, LOWERED = 0, 1, 3


class Links(NamedTuple):
    person: Ints
    trusts: Floats
    weight: Floats


class Evidence(NamedTuple):
    """Each has a row for each item."""

    counts: Ints
    bias: Floats  # by its raters whom nobody trusts
    lift: Floats  # for each member: how far above their usual they would rate it
    devotion: Floats  # for each member: to its kind
    cited: Ints  # for each member; −1 is none


@compiled
def gather(
    near: Near,
    rated: Facts,
    links: Links,
    pulls: Floats,
    devotion: Floats,
    asked: Asked,
    settings: Settings,
) -> tuple[Ints, Floats, Floats, Floats, Ints]:
    """The fields of `Evidence`. The trusted people's ratings are taken out of `asked`."""
    items, counts = asked.facts, _mute_trusted(near, links, asked)
    shape = len(items.at), len(near.own_mean)
    lift, devoted = np.empty(shape), np.empty(shape)
    bias, cited = np.empty(shape[0]), np.empty((shape[0], shape[1], 4), np.int64)
    for member in range(len(near.own_mean)):
        seen, first = view(near, rated, member, asked, settings), near.own.start[member]
        _count_alike(near, member, seen, links.weight, counts)
        floor, bar = bars(near.own_mean[member], near.norms)
        rows, way = rated.at[first : near.own.stop[member]], np.empty(len(seen.surprise))
        for at in range(len(way)):  # with likes alone, nothing has a pull
            rating, pull = near.own.value[first + at], pulls[first + at]
            way[at] = 1 if rating >= bar and pull >= 0 else -1 if rating < floor and pull < 0 else 0
        for column in range(len(bias)):
            likeness, found = likenesses(seen, column), cited[column, member]
            bias[column] = lift[column, member] = seen.bias[column]
            for at in range(len(way)):
                lift[column, member] += pulls[first + at] * likeness[at]
            devoted[column, member], found[KIND] = match(devotion[member], items, items.at[column])
            found[RAISED] = -1
            for place in range(RAISED, LOWERED + 1):
                wanted, but = (-1.0, -1) if place == LOWERED else (1.0, found[RAISED])
                found[place] = _likest(likeness, way, wanted, rated, rows, but)
    return counts, bias, lift, devoted, cited


@compiled
def _mute_trusted(near: Near, links: Links, asked: Asked) -> Ints:
    """Returns the counts so far."""
    (start, stop, item, value), (_, slot, raters, total, muted) = near.others, asked
    counts, people = np.zeros((len(raters), 5), np.int64), 0
    for link in range(len(start)):
        people = max(people, links.person[link] + 1)
    trusted = np.zeros(people, np.bool_)
    for link in range(len(start)):
        if links.trusts[link] and not trusted[links.person[link]]:
            trusted[links.person[link]], (_, bar) = True, bars(near.mean[link], near.norms)
            for entry in range(start[link], stop[link]):
                column = slot[item[entry]]
                if column >= 0:
                    raters[column], total[column] = raters[column] - 1, total[column] - value[entry]
                    counts[column, TRUSTED_RATERS] += 1
                    counts[column, TRUSTED_FANS] += value[entry] >= bar
    for link in range(len(start)):
        muted[link] = trusted[links.person[link]]
    for at in range(len(raters)):
        counts[at, STRANGERS] = raters[at]
    for key in near.own.item:
        if slot[key] >= 0:
            counts[slot[key], STRANGERS] -= 1
    return counts


@compiled
def _count_alike(near: Near, member: int, seen: View, weight: Floats, counts: Ints) -> None:
    """Among the neighbors who have a vote and do not disagree with the member on shared items.

    Each item keeps the counts of the member for whom it has the most fans.
    """
    (own_ends, own, own_verdict), (ends, column, verdict) = seen.own.verdicts, seen.asked.verdicts
    raters, fans = np.zeros(len(counts), np.int64), np.zeros(len(counts), np.int64)
    ratings, usual = near.own.value[near.own.start[member] :], near.own_mean[member]
    for row in range(len(ends) - 1):
        link, agreement = near.bounds[2 * member] + row, 0.0
        if weight[link] > 0:
            for at in range(own_ends[row], own_ends[row + 1]):
                agreement += own_verdict[at] * (ratings[own[at]] - usual)
            _, bar = bars(near.mean[link], near.norms)
            for at in range(ends[row], ends[row + 1] if agreement > -TOLERANCE else ends[row]):
                raters[column[at]] += 1
                fans[column[at]] += near.mean[link] + verdict[at] * near.norms.span >= bar
    for at in range(len(counts)):
        if fans[at] > counts[at, ALIKE_FANS]:
            counts[at, ALIKE_RATERS], counts[at, ALIKE_FANS] = raters[at], fans[at]


@compiled
def _likest(
    likeness: Floats, way: Floats, wanted: float, rated: Facts, rows: Ints, but: int
) -> int:
    """The row of the own item of the highest likeness. Ties go to the rarer, and then by id."""
    best, found = 0.0, -1
    for at, row in enumerate(rows):
        if (
            way[at] == wanted
            and row != but
            and likeness[at] > max(best - TOLERANCE, LEAST_LIKENESS)
        ):
            tied = likeness[at] < best + TOLERANCE
            if not tied or (rated.raters[row], rated.rank[row]) < (
                rated.raters[found],
                rated.rank[found],
            ):
                best, found = likeness[at], row
    return found
