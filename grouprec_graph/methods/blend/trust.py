"""Votes from trust, for members with few ratings, as far as trust says anything about taste."""

from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Floats, offsets
from grouprec_graph.core.compiling import compiled, inner
from grouprec_graph.core.graph import NO_KEYS, Graph, People, Rows
from grouprec_graph.core.means import means
from grouprec_graph.methods.blend.settings import Settings, settings_of
from grouprec_graph.methods.blend.stage import Near, remembered
from grouprec_graph.methods.context import Context


class Ties(NamedTuple):
    """For each link, as in a `Neighborhood`; and what trust is `worth`, if any member needs it."""

    trusts: Floats
    trusted: Floats
    ties: Floats
    worth: float


def ties_of(context: Context) -> Ties:
    found, established = context.neighborhood, settings_of(context.options).established
    ends, counts = found.bounds.tolist(), enumerate(context.counts.tolist())
    needed = any(
        count < established and ends[2 * at + 1] < ends[2 * at + 2] for at, count in counts
    )
    return Ties(
        found.trusts, found.trusted, found.ties, remembered(worth, context) if needed else 0.0
    )


@inner
def add_weights(weight: Floats, near: Near, links: Ties) -> None:
    """What each contact weighs by trust, given or got: less where either end has many of them."""
    (start, stop, _, _), settings = near.others, near.settings[0]
    for member in range(len(near.own_mean)):
        ratings, total = near.own.stop[member] - near.own.start[member], 0.0
        if ratings >= settings.established:
            continue
        first, last = near.bounds[2 * member + 1], near.bounds[2 * member + 2]
        for link in range(first, last):
            if stop[link] > start[link]:
                weight[link] = (links.trusts[link] + links.trusted[link]) * links.worth
                total += weight[link]
        for link in range(first, last):
            crowding = ((1 + total) * (1 + links.ties[link])) ** -settings.friend_crowding
            friend = settings.friend * crowding + settings.friend_in_strangers / near.norms.users
            weight[link] *= friend * (ratings + 1.0) ** -settings.fade


def worth(graph: Graph, settings: Settings) -> float:
    """Up to 1: how far a friend's likes foretell one's own beyond chance, next to popularity."""
    trusters, trustees = map(_liked, graph.trusting_pairs(settings.pairs))
    items, pairs = graph.items(NO_KEYS, settings.best_liked), len(trusters.start)
    best = np.zeros(pairs, np.int64), np.full(pairs, len(items.key))
    popular = Rows(*best, items.key.astype(np.uint32), items.total)
    friend, *strangers = _cosines(trusters, trustees, settings.strangers, graph.summary.keys)
    [crowd] = _cosines(trusters, popular, 0, graph.summary.keys)
    edge = max(friend - np.mean(strangers), 0) / max(crowd, 1e-9)
    seen = min(max((edge / settings.full_edge) ** 2, settings.least_worth), 1)
    doubt = 1 / (1 + (pairs / settings.benefit_of_doubt) ** 2)
    return doubt + (1 - doubt) * float(seen)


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
