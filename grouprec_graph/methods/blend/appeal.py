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
from grouprec_graph.methods.blend.settings import Settings, settings_of
from grouprec_graph.methods.blend.stage import Near, near_of, remembered
from grouprec_graph.methods.blend.taste import taste
from grouprec_graph.methods.blend.trend import trend_of
from grouprec_graph.methods.blend.votes import LENGTH, NEED, Votes, count_votes, votes_for
from grouprec_graph.methods.context import Context


class Appeal(NamedTuple):
    """Two fields of the members' `Taste`, and tables of members × items."""

    usual: Floats
    pull: Floats
    votes: Floats
    popularity: Floats  # those of the votes that come from it
    expected: Floats  # the member's rating, predicted or given
    liking: Floats
    relevance: Floats
    enjoyed: Floats  # the relevance, but none where the member would dislike the item
    objection: Floats  # how far below their usual they have rated it, times its weight


def appeal(context: Context, items: Items, slot: Ints) -> Appeal:
    known = context.once(near_of), context.neighborhood.rated, context.once(devotion_of)
    trend, options = remembered(trend_of, context), context.options
    rules = trend.heat, trend.pace, float(options.novelty), settings_of(options)
    given = (*known, context.once(count_votes), items.key, items.facts, slot, *rules)
    usual, pull, tables = _appeal(*given)
    return Appeal(usual, pull, *tables)


@compiled
def _appeal(
    near: Near,
    rated: Facts,
    devotion: Floats,
    counted: Votes,
    keys: Ints,
    items: Facts,
    slot: Ints,
    heat: Floats,
    pace: float,
    novelty: float,
    settings: Settings,
) -> tuple[Floats, Floats, Floats]:
    """A member's own rating replaces their votes and their `lift`. Liking fades in with their
    ratings, since without any it would only repeat popularity."""
    own, own_mean, norms = near.own, near.own_mean, near.norms
    usual, lift, pull = taste(near, rated, items, slot, settings)
    voted = votes_for(counted, keys, items, slot, heat, novelty, norms, settings)
    tables, poor = np.zeros((7, *lift.shape)), min(norms.midpoint, norms.mean) - TOLERANCE
    for member, figures in enumerate(counted.figures):
        floor, bar = bars(own_mean[member], norms)
        for entry in range(own.start[member], own.stop[member]):
            column = slot[own.item[entry]]
            if column >= 0:
                given = vote(own.value[entry], floor, bar, settings.half_vote)
                length = figures[LENGTH] + settings.quiet
                voted[0, member, column] = settings.own_vote * length * given
                lift[member, column] = own.value[entry] - usual[member]
                tables[6, member, column] = settings.objection * min(lift[member, column], 0)
        power = (1 + settings.liking_by_pace * pace) * (1 - figures[NEED])
        most = largest(devotion[member])
        for column, match in enumerate(matches(devotion[member], items)[0]):
            votes, above = voted[0, member, column], lift[member, column] / norms.span
            expected = min(max(usual[member] + lift[member, column], norms.low), norms.high)
            liking = np.exp(power * np.log(2 / (1 + np.exp(-settings.liking * above))))
            kind = np.exp(settings.kind * (match - most)) if match != most else 1.0
            relevance = voted[2, member, column] * votes**2 * liking * kind
            disliked = above < -settings.dislike or (above < 0 and expected < poor)
            tables[0, member, column], tables[1, member, column] = votes, voted[1, member, column]
            tables[2, member, column], tables[3, member, column] = expected, liking
            tables[4, member, column] = relevance
            tables[5, member, column] = 0 if disliked else relevance
    return usual, pull, tables
