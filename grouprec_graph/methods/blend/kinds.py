"""How devoted each member is to kinds of items: a tag, a decade, or all that came before a decade.

Kinds are numbered: the decades, then "before" each decade, then the tags.
"""

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Floats, Ints
from grouprec_graph.core.compiling import compiled, inner
from grouprec_graph.core.graph import NO_KEYS, Facts, Graph, Items
from grouprec_graph.methods.blend.ballot import bars, vote
from grouprec_graph.methods.blend.settings import Settings
from grouprec_graph.methods.blend.stage import Near, near_of, remembered
from grouprec_graph.methods.context import Context

FIRST_YEAR, DECADES = 1900, 20  # earlier and later years count as the nearest of these
BEFORE, FIRST_TAG = DECADES, 2 * DECADES


def devotion_of(context: Context) -> Floats:
    """Members × kinds: how far the member's votes go to that kind beyond the crowd's ratings.

    It is the Kullback-Leibler divergence of the two shares, or 0 where the member's is the lower.
    """
    crowd = remembered(_crowd_shares, context)
    if not len(crowd):
        return np.zeros((len(context.members), 0))
    return _devotion(context.once(near_of), context.neighborhood.rated, crowd)


def _crowd_shares(graph: Graph, settings: Settings) -> Floats:
    """Each kind's share of the ratings of the best liked items. Empty if they are of no kind."""
    items = graph.items(NO_KEYS, settings.crowd_items)
    shares = _summed(items.facts, 0, items.raters / max(int(items.raters.sum()), 1))
    return shares if shares.any() else shares[:0]


@inner
def decade(year: float) -> int:
    return min(max(int((year - FIRST_YEAR) // 10), 0), DECADES - 1)


@compiled
def _summed(facts: Facts, first: int, amounts: Floats) -> Floats:
    """For each kind, the sum of the amounts of its items, which start at the `first` of `facts`."""
    rows, kinds = facts.at[first : first + len(amounts)], FIRST_TAG
    for row in rows:
        for entry in range(facts.start[row], facts.stop[row]):
            kinds = max(kinds, FIRST_TAG + facts.tag[entry] + 1)
    sums = np.zeros(kinds)
    for at, row in enumerate(rows):
        for entry in range(facts.start[row], facts.stop[row]):
            sums[FIRST_TAG + facts.tag[entry]] += amounts[at]
        if not np.isnan(facts.year[row]):
            sums[decade(facts.year[row])] += amounts[at]
    for later in range(1, DECADES):
        sums[BEFORE + later] = sums[BEFORE + later - 1] + sums[later - 1]
    return sums


@compiled
def _devotion(near: Near, rated: Facts, crowd: Floats) -> Floats:
    settings = near.settings[0]
    own, kinds = near.own, len(_summed(rated, near.own.start[0], near.own.value))
    devotion = np.zeros((len(own.start), kinds))
    for member in range(len(own.start)):
        floor, bar = bars(near.own_mean[member], near.norms)
        votes, total = own.value[own.start[member] : own.stop[member]].copy(), 0.0
        for at in range(len(votes)):
            votes[at] = vote(votes[at], floor, bar, settings.half_vote)
            total += votes[at]
        sums = _summed(rated, own.start[member], votes)
        for kind in range(len(sums)):
            usual = min((crowd[kind] if kind < len(crowd) else 0) + settings.rare_kind, 0.999)
            share = (sums[kind] + settings.kind_damping * usual) / (total + settings.kind_damping)
            if share > usual:
                rest = (1 - share) * np.log((1 - share) / (1 - usual))
                devotion[member, kind] = share * np.log(share / usual) + rest
    return devotion


@inner
def largest(devotion: Floats) -> float:
    most = 0.0
    for one in devotion:
        most = max(most, one)
    return most


@inner
def matches(devotion: Floats, items: Facts) -> tuple[Floats, Ints]:
    """For each item: one member's largest devotion to any of its kinds, and that kind, or −1."""
    start, stop, tag, year = items.start, items.stop, items.tag, items.year
    best, which = np.zeros(len(items.at)), np.full(len(items.at), -1)
    for at, row in enumerate(items.at[: len(best) if len(devotion) else 0]):
        for entry in range(start[row], stop[row]):
            kind = FIRST_TAG + tag[entry]
            if kind < len(devotion) and devotion[kind] > best[at] + TOLERANCE:
                best[at], which[at] = devotion[kind], kind
        if not np.isnan(year[row]):
            own = decade(year[row])
            for before in range(BEFORE + own, FIRST_TAG):
                kind = own if before == BEFORE + own else before
                if devotion[kind] > best[at] + TOLERANCE:
                    best[at], which[at] = devotion[kind], kind
    return best, which


def name(kind: int, items: Items, column: int) -> str:
    """In words, a kind that this item is of."""
    facts, row = items.facts, items.facts.at[column]
    if kind < FIRST_TAG:
        return f"from the {facts.year[row] // 10 * 10:.0f}s"
    numbers = facts.tag[facts.start[row] : facts.stop[row]].tolist()
    return str(items.tag_names[row][numbers.index(kind - FIRST_TAG)])
