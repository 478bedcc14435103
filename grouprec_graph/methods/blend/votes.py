"""Each member's votes for the whole catalog, which pick the candidates."""

from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Flags, Floats, Ints
from grouprec_graph.core.compiling import compiled, inner
from grouprec_graph.core.graph import APPROVAL, Facts, Items
from grouprec_graph.core.sorting import highest
from grouprec_graph.methods.blend.ballot import bars, vote
from grouprec_graph.methods.blend.kinds import devotion_of, largest
from grouprec_graph.methods.blend.settings import Settings, settings_of
from grouprec_graph.methods.blend.stage import Near, near_of, remembered
from grouprec_graph.methods.blend.trend import Trend, trend_of
from grouprec_graph.methods.blend.weights import Aims, aims_of, weigh
from grouprec_graph.methods.context import Context
from grouprec_graph.methods.shared.loops import slots

# The columns of `Votes.figures`.
LENGTH = 0  # of the member's vector of votes from neighbors
VOICE = 1  # evens the members out: a long history draws many votes, yet is one person's
NEED = 2  # for more than their own ratings
ODDS = 3  # of the trend against fame, less for someone devoted to a kind
RESCALE = 4  # keeps the length as it is once the trend has lifted the votes
FOLLOW = 5  # the votes that the trend casts for them in all
BY_TASTE, BY_TRUST = 6, 7  # the summed weights of their candidates, and of their contacts


class Votes(NamedTuple):
    """Member u has `votes` for the items `key`, from `ends[u]` up to `ends[u + 1]`.

    votes(u,i) = rescale · (1 + odds · heat(i)) · Σ_v weight(u,v) · vote(v,i) + follow · share(i)
    """

    weight: Floats  # for each link
    ends: Ints
    key: Ints
    votes: Floats
    figures: Floats  # a row for each member


def count_votes(context: Context) -> Votes:
    given = context.once(near_of), aims_of(context), context.once(devotion_of)
    return Votes(*_count(*given, remembered(trend_of, context)))


def favorites(context: Context, barred: Ints, size: int) -> Ints:
    """The keys of the group's `size` best items that are not barred, and of each member's best."""
    counted, keys = context.once(count_votes), context.summary.keys
    each = max(int(size * settings_of(context.options).own_share), 1)
    return _favorites(*counted[1:], context.weights, barred, keys, size, each)


def strength(context: Context, items: Items) -> Floats:
    """For each item, the members' summed worth of their squared votes."""
    slot, heat = slots(items.key, context.summary.keys), remembered(trend_of, context).heat
    known = context.once(near_of), context.once(count_votes)
    votes, _, worth = votes_for(*known, items.key, items.facts, slot, heat, 0.0)
    return np.asarray((worth * votes**2).sum(axis=0))


@compiled
def _count(
    near: Near, aims: Aims, devotion: Floats, trend: Trend
) -> tuple[Floats, Ints, Ints, Floats, Floats]:
    weight, settings = weigh(near, aims), near.settings[0]
    own, _, (start, stop, item, value), mean, bounds, norms, _ = near
    members, room = len(own.start), len(own.start) * len(trend.hot)
    for row in range(len(start)):
        room += (stop[row] - start[row]) * (weight[row] > 0)
    room, half = min(room, norms.keys * members) + 1, settings.half_vote
    voted, votes, figures = np.empty(room, np.uint32), np.empty(room), np.zeros((members, 8))
    ends, total, count = np.zeros(members + 1, np.int64), np.zeros(norms.keys), np.uint64(0)
    for member in range(members):
        rated = own.item[own.start[member] : own.stop[member]]
        for key in rated:
            total[key] = 1  # so that it never looks new
        for row in range(bounds[2 * member], bounds[2 * member + 2]):
            if weight[row] > 0:
                figures[member, BY_TASTE + (row >= bounds[2 * member + 1])] += weight[row]
                floor, bar = bars(mean[row], norms)
                for entry in range(np.uint64(start[row]), np.uint64(stop[row])):
                    key, cast = item[entry], weight[row] * vote(value[entry], floor, bar, half)
                    voted[count] = key
                    count += np.uint64((total[key] == 0) & (cast > 0))
                    total[key] += cast
        for key in trend.hot:
            voted[count] = key
            count += np.uint64(total[key] == 0)
        ends[member + 1] = count
        run = slice(ends[member], ends[member + 1])
        most = largest(devotion[member])
        _with_trend(
            total, voted[run], votes[run], figures[member], len(rated), most, trend, settings
        )
        for key in rated:
            total[key] = 0
    return weight, ends, voted[:count], votes[:count], figures


@inner
def _with_trend(
    total: Floats,
    keys: Ints,
    votes: Floats,
    figures: Floats,
    ratings: int,
    devotion: float,
    trend: Trend,
    settings: Settings,
) -> None:
    """Move one member's votes from `total`, by key, into `votes`, and fill in their figures."""
    odds = trend.pace / (1 - trend.pace) * np.exp(-settings.devoted * devotion**2)
    heat, share, plain, lifted = trend.heat, trend.share, 0.0, 0.0
    for at, key in enumerate(keys):
        votes[at] = total[key] * (1 + odds * heat[key])
        plain, lifted, total[key] = plain + total[key] ** 2, lifted + votes[at] ** 2, 0
    length, rescale = np.sqrt(plain), np.sqrt(plain / lifted) if lifted else 1.0
    follow = settings.trending * odds * (length + settings.quiet)
    for at, key in enumerate(keys):
        votes[at] = rescale * votes[at] + follow * share[key]
    history = (min(ratings, settings.long_history) + 1) ** settings.by_history
    figures[VOICE] = 100 * history * (length + settings.quiet) ** settings.by_loudness
    figures[LENGTH], figures[NEED] = length, (ratings + 1.0) ** -settings.fade
    figures[ODDS], figures[RESCALE], figures[FOLLOW] = odds, rescale, follow


@compiled
def votes_for(
    near: Near,
    counted: Votes,
    keys: Ints,
    facts: Facts,
    slot: Ints,
    heat: Floats,
    novelty: float,
) -> Floats:
    """Three tables of members × items: all votes, those of them from popularity, and the worth
    of a squared vote, which is less for fame as histories grow and as `novelty` asks."""
    norms, settings = near.norms, near.settings[0]
    by_fame, by_novelty = settings.by_fame, settings.by_novelty * novelty
    _, ends, key, votes, figures = counted
    tables = np.empty((3, len(figures), len(keys)))
    for column, row in enumerate(facts.at):
        fame, approval = np.log(facts.raters[row] + 1.0), facts.approval[row] / APPROVAL
        for member in range(len(figures)):
            need = figures[member, NEED]
            lift = figures[member, RESCALE] * (1 + figures[member, ODDS] * heat[keys[column]])
            tables[0, member, column] = tables[1, member, column] = (
                need * approval / norms.users * lift
            )
            discount = np.exp(fame * (by_fame * (1 - need) + by_novelty))
            tables[2, member, column] = figures[member, VOICE] * discount
    for member in range(len(figures)):
        for at in range(np.uint64(ends[member]), np.uint64(ends[member + 1])):
            if slot[key[at]] >= 0:
                tables[0, member, slot[key[at]]] += votes[at]
    return tables


@inner
def _mark_best(keys: Ints, values: Floats, allowed: Flags, count: int, marks: Flags) -> None:
    """Mark the allowed keys with the `count` highest values, and any that tie with the last."""
    open_to = np.empty(len(keys))
    for at in range(len(keys)):
        open_to[at] = values[at] * allowed[keys[at]]
    least = highest(open_to, min(max(count, 1), len(keys) + 1))[-1] * (1 - TOLERANCE)
    for at in range(len(keys)):
        if values[at] >= least and allowed[keys[at]]:
            marks[keys[at]] = True


@compiled
def _favorites(
    ends: Ints,
    key: Ints,
    votes: Floats,
    figures: Floats,
    weights: Floats,
    barred: Ints,
    keys: int,
    size: int,
    each: int,
) -> Ints:
    """The group's `size` best allowed items by Σ voice · votes², and each member's `each` best."""
    total, marks, allowed = np.zeros(keys), np.zeros(keys, np.bool_), np.ones(keys, np.bool_)
    for one in barred:
        allowed[one] = False
    met, count = np.empty(len(key) + 1, np.uint32), np.uint64(0)
    for member in range(len(weights)):
        run, voice = slice(ends[member], ends[member + 1]), weights[member] * figures[member, VOICE]
        _mark_best(key[run], votes[run], allowed, each, marks)
        for at in range(np.uint64(ends[member]), np.uint64(ends[member + 1])):
            met[count] = key[at]
            count += np.uint64(total[key[at]] == 0)
            total[key[at]] += voice * votes[at] * votes[at]
    summed, best, kept = np.empty(count), np.empty(count, np.int64), 0
    for at in range(count):
        summed[at] = total[met[at]]
    _mark_best(met[:count], summed, allowed, size, marks)
    for at in range(count):
        if marks[met[at]]:
            best[kept], kept = met[at], kept + 1
    return best[:kept]
