"""What is catching on, and how much that says in this dataset.

Time is read off the crowd, never off a clock: a turnover is the time in which a batch of people
have their latest rating. So the same data gives the same answer on any day, a few people cannot
move "now", and a slow catalog is judged by its own pace.
"""

from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import Floats, Ints, distinct, totals
from grouprec_graph.core.graph import NO_KEYS, Graph
from grouprec_graph.core.means import means
from grouprec_graph.core.tables import NO_MINUTE
from grouprec_graph.methods.blend.ballot import Norms, cast
from grouprec_graph.methods.blend.settings import Settings

DAY = 24 * 60  # minutes


class Trend(NamedTuple):
    """The arrays have a value for each item key."""

    pace: float  # from 0 to 1: how far the next ratings follow the trend rather than all-time fame
    hot: Ints  # the keys of the items with the largest shares
    share: Floats  # of the recent votes, for the hot items
    heat: Floats  # the share of the recent votes, over the share of all ratings
    raters: Floats  # how many gave it a recent vote


def trend_of(graph: Graph, settings: Settings) -> Trend:
    """Worked out once for each state of the data."""
    summary, nothing = graph.summary, np.zeros(graph.summary.keys)
    still = Trend(0.0, NO_KEYS, nothing, nothing, nothing)
    batch = int(summary.users * settings.batch_share)
    batch = min(max(batch, settings.least_batch), settings.largest_batch)
    crowd, minutes = graph.latest(4 * batch)
    if len(crowd.start) < 4 * batch:
        return still
    now, turnover = _clock(minutes / DAY, crowd.start, batch)
    age = (now - minutes / DAY) / turnover  # below 0: after the crowd fell silent
    read = (minutes != NO_MINUTE) & (age <= settings.horizon)
    person = np.arange(4 * batch).repeat(crowd.stop - crowd.start)
    votes = cast(crowd.value, means(crowd)[person], Norms.of(summary), settings.half_vote)
    person, item, age = person[read], crowd.item[read].astype(np.int64), age[read]
    _, day, ratings = np.unique(
        person + (minutes[read] // DAY) * np.int64(4 * batch), False, True, True
    )
    votes = votes[read] ** settings.trend_strictness * (ratings[day] < settings.sitting)
    raters = nothing.copy()
    mentioned = distinct(item)
    raters[mentioned] = graph.rater_counts(mentioned)

    def capped(weight: Floats) -> Floats:
        """However much someone rates, they have at most `burst` votes in all."""
        active = totals(person, weight, 4 * batch)[person]
        return np.asarray(votes * weight / (1 + active / settings.burst))

    def faded(age: Floats) -> Floats:
        unit = max(settings.fresh, 1 / turnover)
        return capped((age >= 0) * (1 + np.abs(age) / unit) ** -settings.decay)

    # The backtest: one turnover ago, would the trend or fame have foretold the ratings since?
    then = totals(item, faded(age - 1), summary.keys)
    fame = raters - totals(item, age < 1, summary.keys)
    since = capped(1.0 * ((age >= 0) & (age < 1))) * (fame[item] > 0)
    if not (then.any() and since.any()):
        return still
    asked, earlier = item[since > 0], summary.ratings - np.count_nonzero(age < 1)
    pace = _mixture(then[asked] / then.sum(), fame[asked] / earlier, since[since > 0])

    weight, largest = faded(age), nothing.copy()
    total, voters = totals(item, weight, summary.keys), totals(item, weight > 0, summary.keys)
    np.maximum.at(largest, item, weight)
    share = np.minimum(total, 2 * (total - largest)) / max(total.sum(), 1e-300)  # it takes two
    heat = share * summary.ratings / (raters + settings.unknown_raters)
    lowest = np.sort(share[mentioned])[-settings.hot :][0]
    share *= share >= lowest * (1 - 1e-9)
    return Trend(pace, share.nonzero()[0], share, heat, voters)


def _clock(days: Floats, start: Ints, batch: int) -> tuple[float, float]:
    """The day that counts as now, and the turnover in days. Each person's ratings have a `start`.

    Now moves forward from the first batch's start until the crowd is silent for a turnover.
    Whatever is dated later plays no part, not even in the turnover.

    >>> _clock(np.array([9000.0, 107, 106, 104, 102, 100, 98, 96]), np.arange(8), 2)
    (107.0, 4.0)
    """

    def latest(until: float) -> Floats:
        return np.sort(np.maximum.reduceat(np.where(days <= until, days, -np.inf), start))[::-1]

    def turnover(latest: Floats) -> float:
        return max(float(latest[batch - 1] - latest[3 * batch - 1]) / 2, 1)

    last = latest(np.inf)
    silences = np.flatnonzero(last[:batch] - last[1 : batch + 1] > turnover(last[1:]))
    now = float(last[silences[-1] + 1 if len(silences) else 0])
    return now, turnover(latest(now))


def _mixture(by_trend: Floats, by_fame: Floats, weight: Floats) -> float:
    """The trend's part in the likeliest mix of two forecasts, by EM. Fame gets one more rating."""
    part = 0.5
    for _ in range(30):
        credit = part * by_trend / (part * by_trend + (1 - part) * by_fame)
        part = float(weight @ credit / (weight.sum() + 1))
    return part
