"""How much each neighbor counts: a local EASE (Steck, 2019), in its dual form."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Floats, Ints
from grouprec_graph.core.compiling import inner
from grouprec_graph.core.graph import HEAVY, Rows
from grouprec_graph.core.sorting import ordered
from grouprec_graph.methods.blend.settings import settings_of
from grouprec_graph.methods.blend.stage import Near
from grouprec_graph.methods.blend.trend import DAY
from grouprec_graph.methods.blend.trust import Ties, add_weights, ties_of
from grouprec_graph.methods.context import Context
from grouprec_graph.methods.shared.loops import overlaps, pearson


class Aims(NamedTuple):
    """What the weights are fitted to, beside the ratings."""

    minutes: Ints  # for each of the members' ratings
    row: Ints  # likewise: its item's place in `raters`
    raters: Ints
    penalties: Floats  # for a neighbor with each number of ratings
    links: Ties


def aims_of(context: Context) -> Aims:
    found, settings = context.neighborhood, settings_of(context.options)
    penalties = _penalties(settings.penalty, settings.penalty_growth)
    return Aims(found.minutes, found.rated.at, found.rated.raters, penalties, ties_of(context))


@lru_cache(4)
def _penalties(penalty: float, growth: float) -> Floats:
    return penalty * np.arange(HEAVY + 1.0) ** growth


@inner
def _recency(minutes: Ints, recent: float) -> Floats:
    """What each of one member's ratings counts for, by how many of theirs came later.

    Those of the same day count as half later, and those with no time are the oldest. The mean is 1.
    """
    days, weight = np.empty(len(minutes), np.int64), np.empty(len(minutes))
    for at, minute in enumerate(minutes):
        days[at] = minute // DAY
    order, first, total = ordered(days), 0, 0.0
    for last in range(len(order)):
        if last + 1 == len(order) or days[order[last + 1]] != days[order[last]]:
            for at in order[first : last + 1]:
                weight[at] = 1 / (1 + (len(order) - 1 - (first + last) / 2) / recent)
                total += weight[at]
            first = last + 1
    for at in range(len(weight)):
        weight[at] *= len(weight) / total
    return weight


@inner
def weigh(near: Near, aims: Aims) -> Floats:
    """For each member u, the weights a ≥ 0 of their candidates that best rebuild u's history.

    Two sweeps of coordinate descent, closest candidate first, on

        Σ_i (x(u,i)·rarity(i)·recency(u,i) − Σ_v a(v)·x(v,i))² + Σ_v penalty(v) · a(v)²

    where x is 1 for an item that the person liked, `lukewarm` for another that they rated, and else
    0. Neighbors who repeat each other share one weight, and those who add nothing get none.
    Nor does someone who clearly rates the shared items the other way around. Trust adds
    weights of its own.
    """
    own, own_mean, (start, stop, item, value), mean, bounds, norms, _ = near
    settings, penalties = near.settings[0], aims.penalties
    weight, left, lukewarm = np.zeros(len(start)), np.empty(norms.keys), settings.lukewarm
    for member in range(len(own_mean)):
        left[:] = 0
        recency = _recency(aims.minutes[own.start[member] : own.stop[member]], settings.recent)
        for at, entry in enumerate(range(own.start[member], own.stop[member])):
            x = 1.0 if own.value[entry] >= own_mean[member] - TOLERANCE else lukewarm
            rarity = (settings.usual_raters / aims.raters[aims.row[entry]]) ** settings.rarity
            left[own.item[entry]] = x * rarity * recency[at]
        for stride in (settings.first_stride, 1.0):
            for row in range(np.uint64(bounds[2 * member]), np.uint64(bounds[2 * member + 1])):
                low, high, bar = np.uint64(start[row]), np.uint64(stop[row]), mean[row] - TOLERANCE
                squares = penalties[min(high - low, np.uint64(HEAVY))]
                pull = -squares * weight[row]
                for entry in range(low, high):
                    x = 1.0 if value[entry] >= bar else lukewarm
                    pull, squares = pull + x * left[item[entry]], squares + x * x
                step = max(stride * pull / squares, -weight[row])
                if step != 0:
                    weight[row] += step
                    for entry in range(low, high):
                        left[item[entry]] -= step * (1.0 if value[entry] >= bar else lukewarm)
    ends = stop.copy()
    for link in range(len(weight)):
        ends[link] = stop[link] if weight[link] else start[link]
    sums = overlaps(own, own_mean, bounds[::2], Rows(start, ends, item, value), mean, norms.keys)
    for link, correlation in enumerate(pearson(sums)):
        if correlation < settings.opposed - TOLERANCE and sums[0, link] >= settings.evidence:
            weight[link] = 0
    add_weights(weight, near, aims.links)
    return weight
