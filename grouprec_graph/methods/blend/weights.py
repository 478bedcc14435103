"""How much each neighbor counts: a local EASE (Steck, 2019), times how well they agree."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Floats, Ints
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import HEAVY, Rows
from grouprec_graph.methods.blend import trust
from grouprec_graph.methods.blend.settings import Settings, settings_of
from grouprec_graph.methods.context import Context
from grouprec_graph.methods.shared.loops import overlaps, pearson


class Weights(NamedTuple):
    """Each has a value for each link of the neighborhood."""

    vote: Floats  # the weight of that person's votes
    center: Floats  # their damped mean
    pearson: Floats  # with the member, around both people's centers
    agreement: Floats  # that, shrunk for a small overlap
    trust: Floats | None  # see `trust.strengths`


def weigh(context: Context) -> Weights:
    near, settings, summary = context.neighborhood, settings_of(context.options), context.summary
    own, others = (near.members.rows, near.own_mean), (near.others.rows, near.mean)
    sizes = near.bounds, near.item_count, _sizes(settings), summary.keys
    vote, center, correlation, agreement = _weigh(*own, *others, *sizes, summary.mean, settings)
    if (strength := trust.strengths(context)) is not None:
        vote += trust.weights(context, strength)
    return Weights(vote, center, correlation, agreement, strength)


@lru_cache(4)
def _sizes(settings: Settings) -> Floats:
    """The penalty of a neighbor with each number of ratings."""
    return settings.penalty * np.arange(HEAVY + 1.0) ** settings.penalty_growth


@compiled
def _fit(
    own: Rows,
    rarity: Floats,
    others: Rows,
    own_mean: Floats,
    mean: Floats,
    bounds: Ints,
    penalties: Floats,
    keys: int,
    settings: Settings,
) -> Floats:
    """For each member u, the weights a ≥ 0 of their candidates that best rebuild u's history.

    Two sweeps of coordinate descent, closest candidate first, on

        Σ_i (x(u,i)·rarity(i) − Σ_v a(v)·x(v,i))² + Σ_v penalty(v) · a(v)²

    where x is 1 for an item that the person liked, `lukewarm` for another that they rated, and else
    0. Neighbors who repeat each other share one weight, and those who add nothing get none.
    """
    start, stop, item, value = others
    weight, left, lukewarm = np.zeros(len(start)), np.zeros(keys), settings.lukewarm
    for member in range(len(own_mean)):
        for entry in range(own.start[member], own.stop[member]):
            liked = own.value[entry] >= own_mean[member] - TOLERANCE
            left[own.item[entry]] = (1.0 if liked else lukewarm) * rarity[entry]
        for stride in (settings.first_stride, 1.0):
            for row in range(np.uint64(bounds[2 * member]), np.uint64(bounds[2 * member + 1])):
                low, high, bar = np.uint64(start[row]), np.uint64(stop[row]), mean[row] - TOLERANCE
                squares = penalties[high - low]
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
    return weight


@compiled
def _weigh(
    own: Rows,
    own_mean: Floats,
    others: Rows,
    mean: Floats,
    bounds: Ints,
    raters: Ints,
    penalties: Floats,
    keys: int,
    overall: float,
    settings: Settings,
) -> Floats:
    """A row for each table of `Weights`. Someone clearly opposed has no vote."""
    rarity = (settings.usual_raters / raters) ** settings.rarity
    fitted = _fit(own, rarity, others, own_mean, mean, bounds, penalties, keys, settings)
    own_count, count = own.stop - own.start, others.stop - others.start
    own_center = overall + (own_mean - overall) * own_count / (own_count + settings.center_damping)
    center = overall + (mean - overall) * count / (count + settings.center_damping)
    sums = overlaps(own, own_center, bounds[::2], others, center, keys)
    correlation, shared = pearson(sums), sums[0]
    agreement = correlation * shared / (shared + settings.overlap_damping)
    heard = (correlation >= settings.opposed - TOLERANCE) | (shared < settings.evidence)
    return np.vstack((fitted * (1 + agreement) * heard, center, correlation, agreement))
