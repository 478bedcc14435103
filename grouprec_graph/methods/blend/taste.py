"""The rating that `blend` expects from each member: kernel ridge regression on their own ratings.

p(u,i) = usual(u) + bias(i) + Σ_j pull(j) · likeness(i,j),  over the member's own items j
(I + likeness) · pull = r(u,j) − usual(u) − bias(j)
"""

from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import Flags, Floats, Ints
from grouprec_graph.core.compiling import compiled, inner
from grouprec_graph.core.graph import Facts, Items
from grouprec_graph.methods.blend.likeness import (
    Others,
    Own,
    add_times,
    dot,
    importance,
    likenesses,
    other_features,
    own_features,
    project,
    spread,
    spread_to_own,
    traits_of,
    verdicts,
)
from grouprec_graph.methods.blend.settings import Settings, settings_of
from grouprec_graph.methods.blend.stage import Near, near_of
from grouprec_graph.methods.context import Context
from grouprec_graph.results import Because, Influence


class Taste(NamedTuple):
    usual: Floats  # what each member gives an average item
    lift: Floats  # members × items: how far above that they would rate the item
    pull: Floats  # for each of the members' ratings: what the others leave unexplained of it


class Asked(NamedTuple):
    """Some items, as far as they are known from the links that are not `muted`."""

    facts: Facts
    slot: Ints
    muted: Flags
    bias: Floats
    fame: Floats


class View(NamedTuple):
    """One member's view of their own items and of the asked ones."""

    usual: float
    surprise: Floats  # for each own rating
    own: Own
    asked: Others
    importance: Floats


def influences(
    context: Context, item: Items, pulls: Floats, members: list[int]
) -> dict[str, Because]:
    """The terms of these members' predictions of one item."""
    found, slot = context.neighborhood, item.slots(context.summary.keys)
    known = context.once(near_of), found.rated, settings_of(context.options), item.facts, slot
    own, result = context.graph.items(found.members.item.astype(np.int64)), {}
    named = dict(zip(own.key.tolist(), zip(own.id, own.title, strict=True), strict=True))
    for member in members:
        usual, bias, likeness = _terms(*known, member)
        moves = pulls[found.members.start[member] : found.members.stop[member]] * likeness
        columns = (part.tolist() for part in (*found.members.ratings(member), moves))
        terms = [Influence(*named[key], *rest) for key, *rest in zip(*columns, strict=True)]
        terms.sort(key=lambda term: (-round(abs(term.contribution), 9), term.item))
        result[context.members[member]] = Because(usual, bias, terms)
    return result


@inner
def bias_and_fame(raters: int, total: float, mean: float, damping: float) -> tuple[float, float]:
    return (total - raters * mean) / (raters + damping), np.log(raters + 1.0)


@inner
def _in_full(near: Near, facts: Facts, slot: Ints, settings: Settings) -> Asked:
    bias, fame = np.empty(len(facts.at)), np.empty(len(facts.at))
    for at, row in enumerate(facts.at):
        figures = facts.raters[row], facts.total[row], near.norms.mean, settings.damping
        bias[at], fame[at] = bias_and_fame(*figures)
    return Asked(facts, slot, np.zeros(len(near.mean), np.bool_), bias, fame)


@inner
def view(near: Near, rated: Facts, member: int, asked: Asked, settings: Settings) -> View:
    """The member's own rating is left out of the facts about their items."""
    run, overall = slice(near.own.start[member], near.own.stop[member]), near.norms.mean
    rows, ratings, items = rated.at[run], near.own.value[run], len(asked.bias)
    bias, fame, above, typical = np.empty(len(rows)), np.empty(len(rows)), 0.0, 0.0
    for at, row in enumerate(rows):
        others = rated.raters[row] - 1, rated.total[row] - ratings[at]
        bias[at], fame[at] = bias_and_fame(*others, overall, settings.damping)
        above, typical = above + ratings[at] - overall - bias[at], typical + fame[at] / len(rows)
    usual = overall + above / (len(rows) + settings.damping)
    surprise, their_fame = np.empty(len(rows)), np.empty(items)
    for at in range(len(rows)):
        surprise[at], fame[at] = ratings[at] - usual - bias[at], fame[at] - typical
    for at in range(items):
        their_fame[at] = asked.fame[at] - typical
    table, said = verdicts(near, member, asked.slot, items, asked.muted, settings)
    own = own_features(table, traits_of(rated, rows, bias, fame, settings), settings)
    traits = traits_of(asked.facts, asked.facts.at, asked.bias, their_fame, settings)
    theirs = other_features(said, items, traits, settings)
    return View(usual, surprise, own, theirs, importance(own, surprise, near.norms.span, settings))


@inner
def taste(near: Near, rated: Facts, facts: Facts, slot: Ints, settings: Settings) -> Taste:
    members, asked = len(near.own_mean), _in_full(near, facts, slot, settings)
    usual, pulls = np.empty(members), np.zeros(len(rated.at))
    lift = np.zeros((members, len(facts.at)))
    for member in range(members):
        seen = view(near, rated, member, asked, settings)
        pull, usual[member] = pulls[near.own.start[member] : near.own.stop[member]], seen.usual
        _solve(seen, pull, settings)
        spread(seen.asked, seen.own, project(seen.own, pull, seen.importance), lift[member])
        add_times(lift[member], 1.0, asked.bias)
    return Taste(usual, lift, pulls)


@compiled
def _terms(
    near: Near, rated: Facts, settings: Settings, facts: Facts, slot: Ints, member: int
) -> tuple[float, float, Floats]:
    """The member's usual rating, and one item's bias and its likeness to each of their own."""
    asked = _in_full(near, facts, slot, settings)
    seen = view(near, rated, member, asked, settings)
    return seen.usual, asked.bias[0], likenesses(seen.asked, seen.own, seen.importance)[0]


@inner
def _solve(seen: View, pull: Floats, settings: Settings) -> None:
    """Conjugate gradients. Each way is made conjugate to all before it, or rounding errors grow."""
    left, size = seen.surprise.copy(), (settings.steps, len(pull))
    ways, effects, lengths = np.zeros(size), np.empty(size), np.empty(settings.steps)
    enough = max(settings.settled * dot(left, left), 1e-20)
    for step in range(settings.steps):
        if dot(left, left) <= enough:
            break
        way, effect = ways[step], effects[step]
        add_times(way, 1.0, left)
        for old in range(step):
            add_times(way, -dot(way, effects[old]) / lengths[old], ways[old])
        spread_to_own(seen.own, project(seen.own, way, seen.importance), effect)
        add_times(effect, 1.0, way)
        lengths[step] = dot(way, effect)
        stride = dot(way, left) / lengths[step]
        add_times(pull, stride, way)
        add_times(left, -stride, effect)
