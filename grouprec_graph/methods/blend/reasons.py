"""The evidence in words: a reason for the group, and a line for each member's eyes only.

They hold no count, mean or prediction, which would show a rating to whoever asks before and after.
"""

from collections.abc import Sequence
from functools import lru_cache

from grouprec_graph.core.arrays import Ints
from grouprec_graph.core.graph import Items
from grouprec_graph.methods.blend import evidence, kinds
from grouprec_graph.methods.blend.evidence import JUST_RIGHT, RIGHT, STRETCH, UNKNOWN
from grouprec_graph.methods.blend.stage import near_of, remembered
from grouprec_graph.methods.blend.taste import taste_of
from grouprec_graph.methods.blend.trend import trend_of
from grouprec_graph.methods.blend.votes import count_votes
from grouprec_graph.methods.context import Context
from grouprec_graph.methods.shared.reasons import FEW, Lines

LATELY = "", "popular lately", "catching on"
HIT = 0.8  # of the like-minded raters
NAMES = 3


def lines(context: Context, items: Items, columns: Ints) -> Lines:
    near, members = context.neighborhood, context.members
    links = evidence.Links(near.others.key, near.trusts, context.once(count_votes).weight)
    known = context.once(near_of), near.rated, links, context.once(taste_of)
    ahead = context.once(kinds.devotion_of), remembered(trend_of, context)
    abouts, cites = evidence.gather(*(*known, *ahead, items.key[columns], items.facts.of(columns)))
    result, names = Lines([], []), near.names
    fits = map(tuple, cites[:, :, evidence.FIT].tolist())
    for at, (about, cited, fit) in enumerate(
        zip(abouts.tolist(), cites.tolist(), fits, strict=True)
    ):
        reason, kind = _qualities(about), about[evidence.KIND]
        if kind >= 0:
            reason = f"{kinds.name(kind, items, columns[at])}, {reason}"
        whom = _fit(fit, about[evidence.BEST_FOR]).format(*members)
        result.reasons.append(f"{reason[0].upper()}{reason[1:]}{whom}.")
        result.personal.append({one: _own_line(names, cited[u]) for u, one in enumerate(members)})
    return result


def _qualities(about: list[int]) -> str:
    """One or two things that are true of the item, the most telling first."""
    strangers, _, trusted_fans, alike_raters, alike_fans, _, _, acclaim, obscure, lately = about
    found = ["liked by people you trust"] if trusted_fans >= FEW else []
    if strangers < FEW:
        return found[0] if found else "little is known about it yet"
    if lately or obscure:
        found.append(LATELY[lately] or "little known")
    if alike_fans >= max(FEW, HIT * alike_raters):
        found.append("a hit with people who share your tastes")
    elif acclaim > 0:
        found.append("highly rated")
    elif alike_fans >= FEW:
        found.append("often picked by people who share your tastes")
    elif not found:
        found.append("well received" if acclaim == 0 else "less well received than most")
    return " and ".join(found[:2])


@lru_cache(4096)
def _fit(fits: tuple[int, ...], best_for: int) -> str:
    """For whom it is right and for whom a stretch, with a member's place in braces for their name.

    >>> _fit((RIGHT, STRETCH, UNKNOWN), 0), _fit((JUST_RIGHT, RIGHT), 0)
    ('; right for {0}, a stretch for {1}', '; right for both of you, best for {0}')
    """
    if fits == (JUST_RIGHT,):
        return "; just right for you"
    right = [at for at, fit in enumerate(fits) if fit >= RIGHT]
    stretch = [at for at, fit in enumerate(fits) if fit == STRETCH]
    sides = ("right for", right), ("a stretch for", stretch)
    parts = [f"{words} {_names(who, len(fits))}" for words, who in sides if who]
    if len(right) == len(fits) > 1 and best_for >= 0:
        parts.append(f"best for {{{best_for}}}")
    return f"; {', '.join(parts)}" if parts else ""


def _names(who: list[int], members: int) -> str:
    if len(who) == members:
        return {1: "you", 2: "both of you"}.get(members, "all of you")
    if len(who) > NAMES:
        return f"{len(who):,} of you"
    *others, last = (f"{{{at}}}" for at in who)
    return f"{', '.join(others)} and {last}" if others else last


def _own_line(names: Sequence[str], cited: list[int]) -> str:
    fit, first, second, disliked = cited
    if fit == UNKNOWN:
        return "Rate a few things, and this line will be about you."
    if fit == STRETCH and disliked >= 0:
        return f"A stretch for you: you did not like {names[disliked]}."
    if first < 0:
        return "Your own ratings say little about it."
    liked = names[first] if second < 0 else f"{names[first]} and {names[second]}"
    return f"{'A stretch for you, but you' if fit == STRETCH else 'You'} liked {liked}."
