"""What may be said of the listed items without giving away what any trusted person thinks.

The members' predictions are worked out again as if the people whom they trust had not rated
those items. Where none of them has, these are the very terms of the score.
"""

from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Floats, Ints
from grouprec_graph.core.compiling import compiled, inner
from grouprec_graph.core.graph import Facts
from grouprec_graph.methods.blend.ballot import bars
from grouprec_graph.methods.blend.kinds import matches
from grouprec_graph.methods.blend.likeness import Sparse, add_rows, dot, likenesses
from grouprec_graph.methods.blend.stage import Near
from grouprec_graph.methods.blend.taste import Asked, Taste, bias_and_fame, features, view
from grouprec_graph.methods.blend.trend import Trend
from grouprec_graph.methods.shared.reasons import FEW

# Shares of the scale: a prediction above the usual that is worth a word, and an item's bias.
NOTABLE, STRONG, ACCLAIMED = 0.04, 0.15, 0.08
LEAST_LIKENESS, LEAST_DEVOTION = 0.01, 0.02  # below these, an own item or a kind is not named
HEATED, HOT = 2.0, 5.0  # times its usual share of the ratings, in the recent votes
OBSCURE = 4.0  # times fewer raters than the members' items have

# The columns of `about`: five counts, the kind to which a member is most devoted, the
# member for whom the item is clearly best, how it is rated (−1 to 1), whether it is obscure, and
# how much it is catching on (0 to 2).
STRANGERS, TRUSTED_RATERS, TRUSTED_FANS, ALIKE_RATERS, ALIKE_FANS = range(5)
KIND, BEST_FOR, ACCLAIM, IS_OBSCURE, LATELY = range(5, 10)
# What it is to a member, and the last axis of `cited`: that, then the rows of the two own
# items most like it that raised the prediction, and of one that lowered it.
UNKNOWN, STRETCH, NEUTRAL, RIGHT, JUST_RIGHT = range(-2, 3)
FIT, RAISED, LOWERED = 0, 1, 3


class Links(NamedTuple):
    person: Ints
    trusts: Floats
    weight: Floats


@compiled
def gather(
    near: Near,
    rated: Facts,
    links: Links,
    taste: Taste,
    devotion: Floats,
    trend: Trend,
    keys: Ints,
    facts: Facts,
) -> tuple[Ints, Ints]:
    """`about` each of these items, and what is `cited` for each item and member. −1 is none."""
    about, members, span = np.zeros((len(keys), 10), np.int64), len(near.own_mean), near.norms.span
    asked = _without_trusted(near, links, keys, facts, about)
    cited = np.full((len(about), members, 4), -1)
    lift, devoted = np.empty((len(about), members)), np.full(len(about), LEAST_DEVOTION)
    for member in range(members):
        seen, pulls = view(near, rated, taste, member), taste.pull
        theirs = features(near, member, seen, asked)
        own = slice(near.own.start[member], near.own.stop[member])
        _count_alike(near, member, seen.own.verdicts, theirs.verdicts, links.weight, about)
        likeness = likenesses(theirs, seen.own, seen.importance)
        _cite(near, member, rated, pulls, likeness, cited)
        to_kind, kind = matches(devotion[member], facts)
        for column in range(len(about)):
            above = (asked.bias[column] + dot(pulls[own], likeness[column])) / span
            fit = STRETCH + int(above > -NOTABLE) + int(above >= NOTABLE) + int(above >= STRONG)
            if about[column, STRANGERS] < FEW:  # any of this would speak of one or two people
                fit, cited[column, member] = NEUTRAL, -1
            lift[column, member] = above
            cited[column, member, FIT] = fit if len(seen.surprise) else UNKNOWN
            if to_kind[column] > devoted[column] + TOLERANCE:
                devoted[column], about[column, KIND] = to_kind[column], kind[column]
    fame = 0.0
    for row in rated.at:
        fame += np.log(rated.raters[row]) / len(rated.at)
    for column, bias in enumerate(asked.bias):
        about[column, ACCLAIM] = int(bias >= 0) + int(bias >= ACCLAIMED * span) - 1
        about[column, IS_OBSCURE] = about[column, STRANGERS] * OBSCURE < np.exp(fame)
        about[column, BEST_FOR] = _clear_best(lift[column])
        about[column, LATELY] = _lately(trend, keys[column], about[column, TRUSTED_RATERS])
    return about, cited


@inner
def _lately(trend: Trend, key: int, trusted: int) -> int:
    """Above 0 only where time at least doubles the item's votes, and through enough strangers."""
    if not trend.pace or trend.raters[key] - trusted < FEW:
        return 0
    heat = trend.heat[key]
    return 0 if heat < max(HEATED, (1 - trend.pace) / trend.pace) else 1 + int(heat >= HOT)


@inner
def _clear_best(lift: Floats) -> int:
    """The member who is notably ahead of all the others, or −1."""
    best, ahead = 0, 0
    for member in range(len(lift)):
        best = member if lift[member] > lift[best] else best
    for other in lift:
        ahead += lift[best] - other >= NOTABLE
    return best if ahead == len(lift) - 1 else -1


@inner
def _without_trusted(near: Near, links: Links, keys: Ints, facts: Facts, counts: Ints) -> Asked:
    """The items as if no trusted person had rated them. It fills in the first `counts`."""
    (start, stop, item, value), slot = near.others, np.full(near.norms.keys, -1, np.int32)
    total, bias, fame = np.empty(len(keys)), np.empty(len(keys)), np.empty(len(keys))
    for at, row in enumerate(facts.at):
        slot[keys[at]], total[at], counts[at, KIND] = at, facts.total[row], -1
    people, muted = 0, np.empty(len(start), np.bool_)
    for link in range(len(start)):
        people = max(people, links.person[link] + 1)
    trusted = np.zeros(people, np.bool_)
    for link in range(len(start)):
        if links.trusts[link] and not trusted[links.person[link]]:
            trusted[links.person[link]], (_, bar) = True, bars(near.mean[link], near.norms)
            for entry in range(start[link], stop[link]):
                column = slot[item[entry]]
                if column >= 0:
                    total[column] -= value[entry]
                    counts[column, TRUSTED_RATERS] += 1
                    counts[column, TRUSTED_FANS] += value[entry] >= bar
    for link in range(len(start)):
        muted[link] = trusted[links.person[link]]
    for at, row in enumerate(facts.at):
        raters = counts[at, STRANGERS] = facts.raters[row] - counts[at, TRUSTED_RATERS]
        bias[at], fame[at] = bias_and_fame(
            raters, total[at], near.norms.mean, near.settings[0].damping
        )
    for key in near.own.item:
        if slot[key] >= 0:
            counts[slot[key], STRANGERS] -= 1
    return Asked(facts, slot, muted, bias, fame)


@inner
def _count_alike(
    near: Near, member: int, table: Floats, said: Sparse, weight: Floats, counts: Ints
) -> None:
    """Among the neighbors who have a vote and do not disagree with the member on shared items.

    Each item keeps the counts of the member for whom it has the most fans.
    """
    (column, neighbor, verdict), above = said, np.empty(len(table))
    raters, fans = np.zeros(len(counts), np.int64), np.zeros(len(counts), np.int64)
    sums, first = np.zeros(2 * table.shape[1]), near.bounds[2 * member]
    for at in range(len(table)):
        above[at] = near.own.value[near.own.start[member] + at] - near.own_mean[member]
    add_rows(sums, above, table)
    agreement = sums[table.shape[1] :]
    for at in range(len(column)):
        link = first + neighbor[at]
        alike = (weight[link] > 0) & (agreement[neighbor[at]] > -TOLERANCE)
        _, bar = bars(near.mean[link], near.norms)
        raters[column[at]] += alike
        fans[column[at]] += alike & (near.mean[link] + verdict[at] * near.norms.span >= bar)
    for at in range(len(counts)):
        if fans[at] > counts[at, ALIKE_FANS]:
            counts[at, ALIKE_RATERS], counts[at, ALIKE_FANS] = raters[at], fans[at]


@inner
def _cite(
    near: Near, member: int, rated: Facts, pulls: Floats, likeness: Floats, cited: Ints
) -> None:
    """Fill in the member's own items of the highest likeness. Ties go to the rarer, then by id."""
    first, ratings, rows = near.own.start[member], near.own.value, rated.at
    (floor, bar), raters, rank = bars(near.own_mean[member], near.norms), rated.raters, rated.rank
    for column in range(len(likeness)):
        for place in range(RAISED, LOWERED + 1):
            best, found, but = LEAST_LIKENESS, -1, cited[column, member, RAISED]
            for at in range(likeness.shape[1]):
                alike, row = likeness[column, at], rows[first + at]
                if alike < best - TOLERANCE or row == but:
                    continue
                rating, pull = ratings[first + at], pulls[first + at]  # likes alone have no pull
                fits = (
                    rating < floor and pull < 0 if place == LOWERED else rating >= bar and pull >= 0
                )
                wins = found < 0 or alike > best + TOLERANCE
                if fits and (wins or (raters[row], rank[row]) < (raters[found], rank[found])):
                    best, found = alike, row
            cited[column, member, place] = found
