"""Votes from trust, for members with few ratings, as far as trust says anything about taste."""

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Flags, Floats, Ints, offsets, totals
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import Graph, People, Rows
from grouprec_graph.core.means import means
from grouprec_graph.methods.blend.settings import DEFAULTS, Settings, settings_of
from grouprec_graph.methods.context import Context


def need(context: Context) -> Floats:
    """For each member, their need for more than their own ratings."""
    return (context.counts + 1.0) ** -settings_of(context.options).fade


def strengths(context: Context) -> Floats | None:
    """For each link that votes by trust: the trust given or got, times what trust is worth."""
    near, settings = context.neighborhood, settings_of(context.options)
    if not context.summary.trust or min(context.counts.tolist()) >= settings.established:
        return None
    few = context.counts < settings.established
    strength, any_heard = _strengths(few, near.owner, near.trusts, near.trusted, near.others.rows)
    worth = trust_worth(context.graph, settings) if any_heard else 0
    return worth * strength if worth else None


@compiled
def _strengths(
    few: Flags, owner: Ints, trusts: Floats, trusted: Floats, others: Rows
) -> tuple[Floats, bool]:
    strength = np.maximum(trusts, trusted) * few[owner] * (others.stop > others.start)
    return strength, strength.any()


def weights(context: Context, strength: Floats) -> Floats:
    """What each link weighs by trust: less where either end has many such links."""
    near, settings = context.neighborhood, settings_of(context.options)
    friends = totals(near.owner, strength, len(context.members))[near.owner]
    friend = settings.friend * ((1 + friends) * (1 + near.ties)) ** -settings.friend_crowding
    friend += settings.friend_in_strangers / context.summary.users
    return need(context)[near.owner] * strength * friend


def trust_worth(graph: Graph, settings: Settings = DEFAULTS) -> float:
    """From 0, where people share no more likes with those they trust than with strangers, to 1."""
    if (trust_worth, settings) not in graph.memo:
        trusters, trustees = graph.trusting_pairs(settings.pairs)
        total = _cosines(_liked(trusters), _liked(trustees), settings.strangers, graph.summary.keys)
        lift = total[0] / max(total[1:].mean(), 1e-9)
        seen = np.interp(lift, [settings.no_better, settings.fully_better], [0, 1])
        doubt = 1 / (1 + (len(trusters.key) / settings.benefit_of_doubt) ** 2)
        worth = doubt + (1 - doubt) * float(seen)
        graph.memo[trust_worth, settings] = worth if worth >= settings.least_worth else 0.0
    return float(graph.memo[trust_worth, settings])


def _liked(people: People) -> Rows:
    """Each person's ratings at or above their mean."""
    people = people.packed()
    liked = people.value >= means(people.rows).repeat(people.counts) - TOLERANCE
    before = offsets(liked.astype(np.int64))
    return Rows(before[people.start], before[people.stop], people.item[liked], people.value[liked])


@compiled
def _cosines(own: Rows, others: Rows, shifts: int, keys: int) -> Floats:
    """Summed cosines of two lists of item sets: of row r with row r + shift, for each shift."""
    rows, rated, total = len(own.start), np.zeros(keys, np.uint8), np.zeros(shifts + 1)
    for row in range(rows):
        items = own.item[own.start[row] : own.stop[row]]
        rated[items] = 1
        for shift in range(shifts + 1):
            partner = (row + shift) % rows
            theirs = others.item[others.start[partner] : others.stop[partner]]
            total[shift] += rated[theirs].sum() / np.sqrt(max(len(items) * len(theirs), 1))
        rated[items] = 0
    return total
