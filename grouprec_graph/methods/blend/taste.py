"""The rating that `blend` expects from each member."""

from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import Floats, Ints
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import Items, Rows
from grouprec_graph.methods.blend.settings import Settings, settings_of
from grouprec_graph.methods.blend.votes import Heard
from grouprec_graph.methods.blend.weights import weigh
from grouprec_graph.methods.context import Context


class Taste(NamedTuple):
    usual: Floats  # what each member gives an average item
    lift: Floats  # members × items: how far above that they would rate the item
    rating: Floats  # the sum of the two, within the scale


def says(context: Context) -> Floats:
    """Each link's say in its member's ratings: the square of its positive agreement."""
    weights, settings = context.once(weigh), settings_of(context.options)
    say: Floats = settings.anyone_say + np.maximum(weights.agreement, 0) ** 2
    return say if weights.trust is None else say + settings.trusted_say * weights.trust


def taste(context: Context, heard: Heard, items: Items) -> Taste:
    """lift(u,i) = (Σ say·(r(v,i) − center(v)) + item_say·bias(i)) / (Σ say + item_say)"""
    near, summary = context.neighborhood, context.summary
    facts = near.item_total, near.item_count, items.total, items.raters
    sums = heard.moves, heard.say
    usual, lift = _taste(
        near.members.rows, *facts, *sums, summary.mean, settings_of(context.options)
    )
    rating = np.minimum(np.maximum(usual[:, None] + lift, summary.scale.low), summary.scale.high)
    return Taste(usual, lift, rating)


@compiled
def _taste(
    own: Rows,
    own_total: Floats,
    own_raters: Ints,
    total: Floats,
    raters: Ints,
    moves: Floats,
    say: Floats,
    overall: float,
    settings: Settings,
) -> tuple[Floats, Floats]:
    above = own.value - overall - _bias(own_total, own_raters, overall, settings)
    usual = np.empty(len(own.start))
    for member in range(len(usual)):
        run = above[own.start[member] : own.stop[member]]
        usual[member] = overall + run.sum() / (len(run) + settings.member_damping)
    prior = settings.item_say * _bias(total, raters, overall, settings)
    return usual, (moves + prior) / (say + settings.item_say)


@compiled
def _bias(total: Floats, raters: Ints, overall: float, settings: Settings) -> Floats:
    bias: Floats = (total - raters * overall) / (raters + settings.item_damping)
    return bias
