"""The rating that `blend` expects from each member: kernel ridge regression on their own ratings.

p(u,i) = usual(u) + bias(i) + Σ_j pull(j) · likeness(i,j),  over the member's own items j
(I + likeness) · pull = r(u,j) − usual(u) − bias(j)
"""

from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import Flags, Floats, Ints
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import Facts, Items
from grouprec_graph.methods.blend.likeness import (
    Features,
    Importance,
    features,
    importance,
    likenesses,
    project,
    spread,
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
    raters: Ints
    total: Floats
    muted: Flags

    @classmethod
    def of(cls, items: Items, slot: Ints, links: int) -> Asked:
        return cls(items.facts, slot, items.raters, items.total, np.zeros(links, np.bool_))


class View(NamedTuple):
    """One member's view of their own items and of the asked ones."""

    usual: float
    surprise: Floats  # for each own rating
    own: Features
    asked: Features
    bias: Floats  # for each asked item
    importance: Importance


def taste(context: Context, items: Items, slot: Ints) -> Taste:
    near = context.once(near_of)
    asked = Asked.of(items, slot, len(near.mean))
    return Taste(*_taste(near, context.neighborhood.rated, asked, settings_of(context.options)))


def influences(
    context: Context, item: Items, pulls: Floats, members: list[int]
) -> dict[str, Because]:
    """The terms of these members' predictions of one item."""
    near, found = context.once(near_of), context.neighborhood
    asked = Asked.of(item, item.slots(context.summary.keys), len(near.mean))
    own = context.graph.items(found.members.item.astype(np.int64))
    named, result = (
        dict(zip(own.key.tolist(), zip(own.id, own.title, strict=True), strict=True)),
        {},
    )
    for member in members:
        seen = view(near, found.rated, member, asked, settings_of(context.options))
        moves = (
            pulls[near.own.start[member] : near.own.stop[member]]
            * likenesses(seen.asked, seen.own, seen.importance)[0]
        )
        rows = zip(
            *(part.tolist() for part in (*found.members.ratings(member), moves)), strict=True
        )
        terms = [
            Influence(named[key][0], named[key][1], rating, move) for key, rating, move in rows
        ]
        terms.sort(key=lambda term: (-round(abs(term.contribution), 9), term.item))
        result[context.members[member]] = Because(seen.usual, float(seen.bias[0]), terms)
    return result


@compiled
def view(near: Near, rated: Facts, member: int, asked: Asked, settings: Settings) -> View:
    """The member's own rating is left out of the facts about their items."""
    run, overall = slice(near.own.start[member], near.own.stop[member]), near.norms.mean
    rows, ratings = rated.at[run], near.own.value[run]
    bias, fame, above, typical = np.empty(len(rows)), np.empty(len(rows)), 0.0, 0.0
    for at, row in enumerate(rows):
        others = rated.raters[row] - 1
        bias[at] = (rated.total[row] - ratings[at] - others * overall) / (others + settings.damping)
        fame[at] = np.log(others + 1.0)
        above, typical = above + ratings[at] - overall - bias[at], typical + fame[at] / len(rows)
    usual = overall + above / (len(rows) + settings.damping)
    said = verdicts(near, member, asked.slot, len(asked.total), asked.muted, settings.overlap)
    surprise = np.empty(len(rows))
    for at in range(len(rows)):
        surprise[at], fame[at] = ratings[at] - usual - bias[at], fame[at] - typical
    own = features(said[0], rated, rows, bias, fame, settings)
    bias, fame = np.empty(len(asked.total)), np.empty(len(asked.total))
    for at, raters in enumerate(asked.raters):
        bias[at] = (asked.total[at] - raters * overall) / (raters + settings.damping)
        fame[at] = np.log(raters + 1.0) - typical
    theirs = features(said[1], asked.facts, asked.facts.at, bias, fame, settings)
    weights = importance(own.traits, surprise, near.norms.span, settings)
    return View(usual, surprise, own, theirs, bias, weights)


@compiled
def _taste(
    near: Near, rated: Facts, asked: Asked, settings: Settings
) -> tuple[Floats, Floats, Floats]:
    members = len(near.own_mean)
    usual, lift, pulls = (
        np.empty(members),
        np.empty((members, len(asked.total))),
        np.empty(len(rated.at)),
    )
    for member in range(members):
        seen = view(near, rated, member, asked, settings)
        pull = _solve(seen, settings)
        by_neighbor, by_trait = project(seen.own, pull, seen.importance)
        added = spread(seen.asked, by_neighbor, by_trait)
        usual[member] = seen.usual
        for column in range(len(added)):
            lift[member, column] = seen.bias[column] + added[column]
        for at in range(len(pull)):
            pulls[near.own.start[member] + at] = pull[at]
    return usual, lift, pulls


@compiled
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for at in range(len(a)):
        total += a[at] * b[at]
    return total


@compiled
def _solve(seen: View, settings: Settings) -> Floats:
    """Conjugate gradients. Each way is made conjugate to all before it, or rounding errors grow."""
    size, left = len(seen.surprise), seen.surprise.copy()
    ways, effects = np.empty((settings.steps, size)), np.empty((settings.steps, size))
    pull, enough = np.zeros(size), max(settings.settled * _dot(left, left), 1e-20)
    for step in range(settings.steps):
        if _dot(left, left) <= enough:
            break
        way = left.copy()
        for old in range(step):
            repeated = _dot(way, effects[old])
            for at in range(size):
                way[at] -= repeated * ways[old, at]
        by_neighbor, by_trait = project(seen.own, way, seen.importance)
        effect = spread(seen.own, by_neighbor, by_trait)
        for at in range(size):
            effect[at] += way[at]
        unit = 1 / np.sqrt(_dot(way, effect))
        stride = _dot(way, left) * unit**2
        for at in range(size):
            pull[at], left[at] = pull[at] + stride * way[at], left[at] - stride * effect[at]
            ways[step, at], effects[step, at] = unit * way[at], unit * effect[at]
    return pull
