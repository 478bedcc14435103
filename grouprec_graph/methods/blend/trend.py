"""What is catching on, and how much that says in this dataset.

Time is read off the crowd, never off a clock: a turnover is the time in which a batch of people
have their latest rating. So the same data gives the same answer on any day, a few people cannot
move "now", and a slow catalog is judged by its own pace.
"""

from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Floats, Ints
from grouprec_graph.core.compiling import compiled, inner
from grouprec_graph.core.graph import NO_KEYS, Graph, Rows
from grouprec_graph.core.means import latest_minutes, means
from grouprec_graph.core.tables import NO_MINUTE
from grouprec_graph.methods.blend.ballot import Norms, bars, vote
from grouprec_graph.methods.blend.settings import Settings

DAY = 24 * 60  # minutes


class Trend(NamedTuple):
    """The arrays have a value for each item key."""

    pace: float  # from 0 to 1: how far the next ratings follow the trend rather than all-time fame
    hot: Ints  # the keys of the items with the largest shares
    share: Floats  # of the recent votes, for the hot items
    heat: Floats  # the share of the recent votes, over the share of all ratings
    raters: Floats  # how many gave it a recent vote


class Tally(NamedTuple):
    """The crowd's votes for each item key. One person's add up to at most `burst`."""

    now: Floats  # fading with age
    largest: Floats  # of those
    voters: Floats
    then: Floats  # as they stood one turnover ago
    since: Floats  # those cast since then, in full
    later: Floats  # the number of ratings since then


def trend_of(graph: Graph, settings: Settings) -> Trend:
    """Worked out once for each state of the data."""
    summary, nothing = graph.summary, np.zeros(graph.summary.keys)
    still = Trend(0.0, NO_KEYS, nothing, nothing, nothing)
    batch = int(summary.users * settings.batch_share)
    batch = min(max(batch, settings.least_batch), settings.largest_batch)
    crowd, minutes = graph.latest(4 * batch)
    if len(crowd.start) < 4 * batch:
        return still
    clock = _clock(crowd, minutes, batch)
    tally = Tally(*_tally(crowd, means(crowd), minutes, *clock, Norms.of(summary), settings))
    raters, mentioned = nothing.copy(), np.flatnonzero(tally.now + tally.since)
    raters[mentioned] = graph.rater_counts(mentioned)

    # The backtest: one turnover ago, would the trend or fame have foretold the ratings since?
    asked = np.flatnonzero((tally.since > 0) & (raters > tally.later))
    if not (len(asked) and tally.then.any()):
        return still
    by_fame = (raters - tally.later)[asked] / (summary.ratings - tally.later.sum())
    pace = _mixture(tally.then[asked] / tally.then.sum(), by_fame, tally.since[asked])

    share = np.minimum(tally.now, 2 * (tally.now - tally.largest)) / tally.now.sum()  # it takes two
    heat = share * summary.ratings / (raters + settings.unknown_raters)
    share *= share >= np.sort(share[mentioned])[-settings.hot :][0] * (1 - TOLERANCE)
    return Trend(pace, share.nonzero()[0], share, heat, tally.voters)


def _clock(crowd: Rows, minutes: Ints, batch: int) -> tuple[float, float]:
    """The minute that counts as now, and the turnover in minutes.

    Now moves forward from the first batch's start until the crowd is silent for a turnover.
    Whatever is dated later plays no part, not even in the turnover.

    >>> days, each = np.array([9000, 107, 106, 104, 102, 100, 98, 96]), np.arange(8)
    >>> np.divide(_clock(Rows(each, each + 1, each, each), days * DAY, 2), DAY)
    array([107.,   4.])
    """

    def latest(until: float) -> Floats:
        each = latest_minutes(crowd.start, crowd.stop, minutes, until)
        return np.sort(each)[::-1].astype(np.float64)

    def turnover(latest: Floats) -> float:
        return max(float(latest[batch - 1] - latest[3 * batch - 1]) / 2, DAY)

    last = latest(np.inf)
    silences = np.flatnonzero(last[:batch] - last[1 : batch + 1] > turnover(last[1:]))
    now = float(last[silences[-1] + 1 if len(silences) else 0])
    return now, float(turnover(latest(now)))


@compiled
def _tally(
    crowd: Rows,
    mean: Floats,
    minutes: Ints,
    now: float,
    turnover: float,
    norms: Norms,
    settings: Settings,
) -> Floats:
    """The fields of `Tally`."""
    tally, (start, stop, item, value) = np.zeros((6, norms.keys)), crowd
    oldest, today = max(now - settings.horizon * turnover, NO_MINUTE + 1), int(now) // DAY
    unit, in_day = max(settings.fresh, DAY / turnover), np.zeros(today - int(oldest) // DAY + 2)
    longest, half = 0, settings.half_vote**settings.trend_strictness
    for person in range(len(mean)):
        longest = max(longest, stop[person] - start[person])
    read, ago, fresh = (
        np.empty(longest, np.int64),
        np.empty(longest, np.int64),
        np.empty((longest, 3)),
    )
    for person in range(len(mean)):
        count, by_now, by_then, by_since = 0, 1.0, 1.0, 1.0  # what their votes are divided by
        for entry in range(start[person], stop[person]):
            if minutes[entry] >= oldest:
                tally[5, item[entry]] += minutes[entry] > now - turnover
                read[count], ago[count] = entry, today - minutes[entry] // DAY
                count += ago[count] >= 0
        for at in range(count):
            in_day[ago[at]] += 1
            age = (now - minutes[read[at]]) / turnover  # below 0: after the crowd fell silent
            fresh[at, 0] = _faded(age, unit, settings.decay)
            fresh[at, 1], fresh[at, 2] = _faded(age - 1, unit, settings.decay), 0 <= age < 1
            by_now += fresh[at, 0] / settings.burst
            by_then += fresh[at, 1] / settings.burst
            by_since += fresh[at, 2] / settings.burst
        floor, bar = bars(mean[person], norms)
        for at in range(count):
            if in_day[ago[at]] < settings.sitting:
                given, key = vote(value[read[at]], floor, bar, half), item[read[at]]
                weight = given * fresh[at, 0] / by_now
                tally[0, key], tally[1, key] = tally[0, key] + weight, max(tally[1, key], weight)
                tally[2, key] += weight > 0
                tally[3, key] += given * fresh[at, 1] / by_then
                tally[4, key] += given * fresh[at, 2] / by_since
        for at in range(count):
            in_day[ago[at]] = 0
    return tally


@inner
def _faded(age: float, unit: float, decay: float) -> float:
    return float((1 + age / unit) ** -decay) if age >= 0 else 0.0


def _mixture(by_trend: Floats, by_fame: Floats, weight: Floats) -> float:
    """The trend's part in the likeliest mix of two forecasts, by EM. Fame gets one more rating."""
    part = 0.5
    for _ in range(30):
        credit = part * by_trend / (part * by_trend + (1 - part) * by_fame)
        part = float(weight @ credit / (weight.sum() + 1))
    return part
