"""How much each neighbor counts: a local EASE (Steck, 2019), in its dual form."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Floats, totals
from grouprec_graph.core.compiling import inner
from grouprec_graph.core.graph import HEAVY, Rows
from grouprec_graph.core.tables import NO_MINUTE
from grouprec_graph.methods.blend import trust
from grouprec_graph.methods.blend.settings import Settings, settings_of
from grouprec_graph.methods.blend.stage import Near
from grouprec_graph.methods.blend.trend import DAY
from grouprec_graph.methods.context import Context
from grouprec_graph.methods.shared.loops import overlaps, pearson


class Aims(NamedTuple):
    """What the weights are fitted to."""

    target: Floats  # for each of the members' ratings: how much it counts
    penalties: Floats  # for a neighbor with each number of ratings
    by_trust: Floats  # for each link, or empty


def aims_of(context: Context) -> Aims:
    found, settings = context.neighborhood, settings_of(context.options)
    target = (settings.usual_raters / found.rated.raters.take(found.rated.at)) ** settings.rarity
    if found.minutes.max(initial=NO_MINUTE) != NO_MINUTE:
        target *= _recency(context, settings.recent)
    penalties = _penalties(settings.penalty, settings.penalty_growth)
    return Aims(target, penalties, trust.weights(context))


@lru_cache(4)
def _penalties(penalty: float, growth: float) -> Floats:
    return penalty * np.arange(HEAVY + 1.0) ** growth


def _recency(context: Context, recent: float) -> Floats:
    """What each of the members' ratings counts for, by how many of theirs came later.

    Those of the same day count as half later, and those with no time are the oldest. Each
    member's mean is 1.
    """
    owner, stops = context.own_owner, context.neighborhood.members.stop
    days = (owner << 32) + context.neighborhood.minutes // DAY
    ordered = np.sort(days)
    middle = (ordered.searchsorted(days) + ordered.searchsorted(days, "right") + 1) / 2
    weight: Floats = 1 / (1 + (stops[owner] - middle) / recent)
    return weight * (context.counts[owner] / totals(owner, weight, len(stops))[owner])


@inner
def weigh(near: Near, aims: Aims, settings: Settings) -> Floats:
    """For each member u, the weights a ≥ 0 of their candidates that best rebuild u's history.

    Two sweeps of coordinate descent, closest candidate first, on

        Σ_i (x(u,i)·target(u,i) − Σ_v a(v)·x(v,i))² + Σ_v penalty(v) · a(v)²

    where x is 1 for an item that the person liked, `lukewarm` for another that they rated, and else
    0. Neighbors who repeat each other share one weight, and those who add nothing get none.
    Nor does someone who clearly rates the shared items the other way around. Trust adds
    weights of its own.
    """
    target, penalties, by_trust = aims
    own, own_mean, (start, stop, item, value), mean, bounds, norms = near
    weight, left, lukewarm = np.zeros(len(start)), np.zeros(norms.keys), settings.lukewarm
    for member in range(len(own_mean)):
        for entry in range(own.start[member], own.stop[member]):
            x = 1.0 if own.value[entry] >= own_mean[member] - TOLERANCE else lukewarm
            left[own.item[entry]] = x * target[entry]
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
        left[:] = 0
    ends = stop.copy()
    for link in range(len(weight)):
        ends[link] = stop[link] if weight[link] else start[link]
    sums = overlaps(own, own_mean, bounds[::2], Rows(start, ends, item, value), mean, norms.keys)
    for link, correlation in enumerate(pearson(sums)):
        if correlation < settings.opposed - TOLERANCE and sums[0, link] >= settings.evidence:
            weight[link] = 0
    for link, more in enumerate(by_trust):
        weight[link] += more
    return weight
