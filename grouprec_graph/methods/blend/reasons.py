"""The evidence in words: a reason for the group, and a line for each member's eyes only.

They hold no count, mean or prediction, which would show a rating to whoever asks before and after.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import Floats
from grouprec_graph.core.graph import Items
from grouprec_graph.methods.blend import evidence, kinds
from grouprec_graph.methods.blend.settings import settings_of
from grouprec_graph.methods.blend.stage import near_of, remembered
from grouprec_graph.methods.blend.taste import Asked
from grouprec_graph.methods.blend.trend import trend_of
from grouprec_graph.methods.blend.weights import weigh
from grouprec_graph.methods.context import Context
from grouprec_graph.methods.shared.reasons import FEW, Lines

# As shares of the scale: a prediction above the usual that is worth a word, and an item's bias.
NOTABLE, STRONG, ACCLAIMED = 0.04, 0.15, 0.08
DEVOTED = 0.02  # the least devotion for which a kind is named
HEATED = 2.0  # times its usual share of the ratings, from which an item is catching on
HIT = 0.8  # of the like-minded raters
OBSCURE = 4.0  # times fewer raters than the members' items have
NAMES = 3


class _Case(NamedTuple):
    """The evidence on one item."""

    strangers: int
    trusted_raters: int
    trusted_fans: int
    alike_raters: int
    alike_fans: int
    bias: float


def lines(context: Context, items: Items, pulls: Floats) -> Lines:
    near, settings, summary = context.neighborhood, settings_of(context.options), context.summary
    links = evidence.Links(near.others.key, near.trusts, context.once(weigh))
    known = context.once(near_of), near.rated, links, pulls, context.once(kinds.devotion_of)
    asked = Asked.of(items, items.slots(summary.keys), len(near.mean))
    found = evidence.gather(*known, asked, settings)
    counts, biases, lifts, devotions, cited = (part.tolist() for part in found)
    trend, span, members = remembered(trend_of, context), summary.scale.span, context.members
    odds, known_members = trend.pace / (1 - trend.pace), context.counts.tolist()
    typical = float(np.median(near.rated.raters[near.rated.at])) if len(pulls) else 0.0
    result = Lines([], [])
    for at, key in enumerate(items.key.tolist()):
        case = _Case._make([*counts[at], biases[at] / span])
        heated = trend.pace > 0 and min(trend.heat[key] / HEATED, odds * trend.heat[key]) >= 1
        heated = heated and trend.raters[key] - case.trusted_raters >= FEW
        most = max(devotions[at])
        kind = cited[at][devotions[at].index(most)][evidence.KIND] if most >= DEVOTED else None
        what = [] if kind is None else [kinds.name(kind, items, at)]
        what.append(" and ".join([*_qualities(case, heated, typical)][:2]))
        fits = {
            member: lift / span
            for member, lift, count in zip(members, lifts[at], known_members, strict=True)
            if count
        }
        reason = "; ".join(filter(None, [", ".join(what), _fit(fits, len(members))]))
        result.reasons.append(f"{reason[0].upper()}{reason[1:]}.")
        own = zip(members, cited[at], strict=True)
        result.personal.append(
            {member: _own_line(context, fits.get(member), rows) for member, rows in own}
        )
    return result


def _qualities(case: _Case, heated: bool, typical_raters: float) -> Iterator[str]:
    """What is true of the item, the most telling first. There is always one."""
    trusted, alike = case.trusted_fans >= FEW, case.alike_fans >= FEW
    if trusted:
        yield "liked by people you trust"
    if case.strangers < FEW:
        yield "new to most" if trusted else "little is known about it yet"
        return
    if heated:
        yield "catching on"
    elif case.strangers * OBSCURE < typical_raters:
        yield "little known"
    if alike and case.alike_fans >= HIT * case.alike_raters:
        yield "a hit with people who share your tastes"
    elif case.bias >= ACCLAIMED:
        yield "highly rated"
    elif alike:
        yield "often picked by people who share your tastes"
    elif not (trusted or heated):
        yield "well received" if case.bias >= 0 else "rated below average"


def _fit(lifts: dict[str, float], members: int) -> str:
    """For whom it is right, and for whom a stretch, among the members who have ratings.

    >>> _fit({"ana": 0.1, "ben": -0.1, "cy": 0.0}, 3), _fit({"ana": 0.3, "ben": 0.1}, 2)
    ('right for ana, a stretch for ben', 'right for both of you, best for ana')
    """
    right = [member for member, lift in lifts.items() if lift >= NOTABLE]
    stretch = [member for member, lift in lifts.items() if lift <= -NOTABLE]
    if members == 1 and right:
        return "just right for you" if lifts[right[0]] >= STRONG else "right for you"
    parts = [
        f"{words} {_names(who, members)}"
        for words, who in (("right for", right), ("a stretch for", stretch))
        if who
    ]
    if len(right) == members:
        second, first = sorted(right, key=lifts.__getitem__)[-2:]
        parts += [f"best for {first}"] * (lifts[first] - lifts[second] >= NOTABLE)
    return ", ".join(parts)


def _names(who: list[str], members: int) -> str:
    if len(who) == members:
        return {1: "you", 2: "both of you"}.get(members, "all of you")
    if len(who) > NAMES:
        return f"{len(who):,} of you"
    return " and ".join(filter(None, [", ".join(who[:-1]), who[-1]]))


def _own_line(context: Context, lift: float | None, cited: list[int]) -> str:
    if lift is None:
        return "Rate a few things, and this line will be about you."
    names, (_, first, second, disliked) = context.neighborhood.names, cited
    if lift <= -NOTABLE and disliked >= 0:
        return f"A stretch for you: you did not like {names[disliked]}."
    if first < 0:
        return "Your own ratings say little about it."
    liked = names[first] if second < 0 else f"{names[first]} and {names[second]}"
    return f"{'A stretch for you, but you' if lift <= -NOTABLE else 'You'} liked {liked}."
