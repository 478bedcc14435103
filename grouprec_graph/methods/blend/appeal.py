"""What each shortlisted item is worth to each member.

relevance(u,i) = voice(u) · votes(u,i)² · fame(i) · liking(u,i) · kind(u,i)
"""

from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Floats, Ints
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import Facts, Items
from grouprec_graph.methods.blend.ballot import bars, vote
from grouprec_graph.methods.blend.kinds import devotion_of, largest, matches
from grouprec_graph.methods.blend.stage import Near, near_of, remembered
from grouprec_graph.methods.blend.taste import Taste, lifts, taste_of
from grouprec_graph.methods.blend.trend import trend_of
from grouprec_graph.methods.blend.votes import LENGTH, NEED, Votes, count_votes, votes_for
from grouprec_graph.methods.context import Context


class Appeal(NamedTuple):
    """Each member's usual rating, and tables of members × items."""

    usual: Floats
    votes: Floats
    popularity: Floats  # those of the votes that come from it
    expected: Floats  # the member's rating, predicted or given
    liking: Floats
    relevance: Floats
    enjoyed: Floats  # the relevance, but none where the member would dislike the item
    objection: Floats  # how far below their usual they have rated it, times its weight


def appeal(context: Context, items: Items, slot: Ints) -> Appeal:
    known = context.once(near_of), context.neighborhood.rated, context.once(taste_of)
    counted = context.once(devotion_of), context.once(count_votes), items.key, items.facts, slot
    trend, novelty = remembered(trend_of, context), float(context.options.novelty)
    given = *known, *counted, trend.heat, trend.pace, novelty
    return Appeal(*_appeal(*given))


@compiled
def _appeal(
    near: Near,
    rated: Facts,
    taste: Taste,
    devotion: Floats,
    counted: Votes,
    keys: Ints,
    items: Facts,
    slot: Ints,
    heat: Floats,
    pace: float,
    novelty: float,
) -> tuple[Floats, ...]:
    """A member's own rating replaces their votes and their `lift`. Liking fades in with their
    ratings, since without any it would only repeat popularity."""
    own, own_mean, norms, settings = near.own, near.own_mean, near.norms, near.settings[0]
    usual, lift = lifts(near, rated, taste, items, slot)
    voted = votes_for(near, counted, keys, items, slot, heat, novelty)
    tables, objection = np.empty((4, *lift.shape)), np.zeros(lift.shape)
    poor = min(norms.midpoint, norms.mean) - TOLERANCE
    for member, figures in enumerate(counted.figures):
        floor, bar = bars(own_mean[member], norms)
        for entry in range(own.start[member], own.stop[member]):
            column = slot[own.item[entry]]
            if column >= 0:
                given = vote(own.value[entry], floor, bar, settings.half_vote)
                length = figures[LENGTH] + settings.quiet
                voted[0, member, column] = settings.own_vote * length * given
                lift[member, column] = own.value[entry] - usual[member]
                objection[member, column] = settings.objection * min(lift[member, column], 0)
        power = (1 + settings.liking_by_pace * pace) * (1 - figures[NEED])
        most = largest(devotion[member])
        for column, match in enumerate(matches(devotion[member], items)[0]):
            votes, above = voted[0, member, column], lift[member, column] / norms.span
            expected = min(max(usual[member] + lift[member, column], norms.low), norms.high)
            liking = np.exp(power * np.log(2 / (1 + np.exp(-settings.liking * above))))
            kind = np.exp(settings.kind * (match - most)) if match != most else 1.0
            relevance = voted[2, member, column] * votes**2 * liking * kind
            disliked = above < -settings.dislike or (above < 0 and expected < poor)
            tables[0, member, column], tables[1, member, column] = expected, liking
            tables[2, member, column] = relevance
            tables[3, member, column] = 0 if disliked else relevance
    return usual, voted[0], voted[1], tables[0], tables[1], tables[2], tables[3], objection
