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
    heard,
    importance,
    likenesses,
    on_others,
    on_own,
    project,
    spread,
    spread_to_own,
    traits_of,
)
from grouprec_graph.methods.blend.settings import Settings
from grouprec_graph.methods.blend.stage import Near, near_of
from grouprec_graph.methods.context import Context
from grouprec_graph.methods.shared.loops import slots
from grouprec_graph.results import Because, Influence


class Taste(NamedTuple):
    """What the regression has found, whichever items are asked about."""

    pull: Floats  # for each of the members' ratings: what the others leave unexplained of it
    reach: Floats  # likewise; see `Own`
    verdicts: Floats  # the members' tables, end to end
    ends: Ints  # of those


class Asked(NamedTuple):
    """Some items, as far as they are known from the links that are not `muted`."""

    facts: Facts
    slot: Ints
    muted: Flags
    bias: Floats
    fame: Floats


class View(NamedTuple):
    """One member's view of their own items."""

    usual: float  # what they give an average item
    typical: float  # their items' mean fame
    surprise: Floats  # for each own rating
    own: Own
    importance: Floats


def taste_of(context: Context) -> Taste:
    return Taste(*_fit(context.once(near_of), context.neighborhood.rated))


def influences(context: Context, item: Items, members: list[int]) -> dict[str, Because]:
    """The terms of these members' predictions of one item."""
    found, slot = context.neighborhood, slots(item.key, context.summary.keys)
    taste = context.once(taste_of)
    known = context.once(near_of), found.rated, taste, item.facts, slot
    own, result = context.graph.items(found.members.item.astype(np.int64)), {}
    named = dict(zip(own.key.tolist(), zip(own.id, own.title, strict=True), strict=True))
    for member in members:
        usual, bias, likeness = _terms(*known, member)
        moves = taste.pull[found.members.start[member] : found.members.stop[member]] * likeness
        columns = (part.tolist() for part in (*found.members.ratings(member), moves))
        terms = [Influence(*named[key], *rest) for key, *rest in zip(*columns, strict=True)]
        terms.sort(key=lambda term: (-round(abs(term.contribution), 9), term.item))
        result[context.members[member]] = Because(usual, bias, terms)
    return result


@inner
def bias_and_fame(raters: int, total: float, mean: float, damping: float) -> tuple[float, float]:
    return (total - raters * mean) / (raters + damping), np.log(raters + 1.0)


@inner
def _in_full(near: Near, facts: Facts, slot: Ints) -> Asked:
    bias, fame = np.empty(len(facts.at)), np.empty(len(facts.at))
    for at, row in enumerate(facts.at):
        figures = facts.raters[row], facts.total[row], near.norms.mean, near.settings[0].damping
        bias[at], fame[at] = bias_and_fame(*figures)
    return Asked(facts, slot, np.zeros(len(near.mean), np.bool_), bias, fame)


@inner
def _own_part(near: Near, taste: Taste, member: int) -> tuple[Floats, Floats]:
    """The member's table, as `on_own` takes it, and their run of `reach`."""
    reach = taste.reach[near.own.start[member] : near.own.stop[member]]
    cells = taste.verdicts[taste.ends[member] : taste.ends[member + 1]]
    return cells.reshape((len(reach) + 1, heard(near, member))), reach


@inner
def view(near: Near, rated: Facts, taste: Taste, member: int) -> View:
    """The member's own rating is left out of the facts about their items."""
    run, overall = slice(near.own.start[member], near.own.stop[member]), near.norms.mean
    rows, ratings, settings = rated.at[run], near.own.value[run], near.settings[0]
    bias, fame, above, typical = np.empty(len(rows)), np.empty(len(rows)), 0.0, 0.0
    for at, row in enumerate(rows):
        others = rated.raters[row] - 1, rated.total[row] - ratings[at]
        bias[at], fame[at] = bias_and_fame(*others, overall, settings.damping)
        above, typical = above + ratings[at] - overall - bias[at], typical + fame[at] / len(rows)
    usual, surprise = overall + above / (len(rows) + settings.damping), np.empty(len(rows))
    for at in range(len(rows)):
        surprise[at], fame[at] = ratings[at] - usual - bias[at], fame[at] - typical
    table, reach = _own_part(near, taste, member)
    own = Own(table[1:], reach, traits_of(rated, rows, bias, fame, settings))
    return View(usual, typical, surprise, own, importance(own, surprise, near.norms.span, settings))


@inner
def features(near: Near, member: int, seen: View, asked: Asked) -> Others:
    """The asked items in this member's eyes."""
    fame = np.empty(len(asked.fame))
    for at in range(len(fame)):
        fame[at] = asked.fame[at] - seen.typical
    said, reach = on_others(near, member, asked.slot, len(fame), asked.muted)
    return Others(
        said, reach, traits_of(asked.facts, asked.facts.at, asked.bias, fame, near.settings[0])
    )


@compiled
def _fit(near: Near, rated: Facts) -> tuple[Floats, Floats, Floats, Ints]:
    """The fields of `Taste`."""
    own, ends = near.own, np.zeros(len(near.own_mean) + 1, np.int64)
    for member in range(len(near.own_mean)):
        rows = own.stop[member] - own.start[member] + 1
        ends[member + 1] = ends[member] + rows * heard(near, member)
    taste = Taste(np.zeros(len(own.item)), np.empty(len(own.item)), np.empty(ends[-1]), ends)
    for member in range(len(near.own_mean)):
        taste.verdicts[ends[member] : ends[member + 1]] = np.nan
        table, reach = _own_part(near, taste, member)
        on_own(near, member, table, reach)
        pull = taste.pull[own.start[member] : own.stop[member]]
        _solve(view(near, rated, taste, member), pull, near.settings[0])
    return taste.pull, taste.reach, taste.verdicts, ends


@inner
def lifts(
    near: Near, rated: Facts, taste: Taste, facts: Facts, slot: Ints
) -> tuple[Floats, Floats]:
    """Each member's usual rating, and how far above that they would rate each of these items."""
    members, asked = len(near.own_mean), _in_full(near, facts, slot)
    usual, lift = np.empty(members), np.zeros((members, len(facts.at)))
    for member in range(members):
        seen = view(near, rated, taste, member)
        pull, usual[member] = taste.pull[near.own.start[member] : near.own.stop[member]], seen.usual
        adds = project(seen.own, pull, seen.importance)
        spread(features(near, member, seen, asked), seen.own, adds, lift[member])
        add_times(lift[member], 1.0, asked.bias)
    return usual, lift


@compiled
def _terms(
    near: Near, rated: Facts, taste: Taste, facts: Facts, slot: Ints, member: int
) -> tuple[float, float, Floats]:
    """The member's usual rating, and one item's bias and its likeness to each of their own."""
    asked, seen = _in_full(near, facts, slot), view(near, rated, taste, member)
    theirs = features(near, member, seen, asked)
    return seen.usual, asked.bias[0], likenesses(theirs, seen.own, seen.importance)[0]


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
