"""The words of reasons. No reason counts or speaks of fewer than FEW outsiders of a kind.

The kinds are kept apart: someone whom a member trusts counts only as trusted. Otherwise their
rating could be the third of another kind, and the change of words would give it away.
"""

from typing import NamedTuple

from grouprec_graph.core.scale import Scale

FEW = 3


class Lines(NamedTuple):
    """For each of some items."""

    reasons: list[str]  # for the group
    personal: list[dict[str, str]]  # by member, for their eyes only


def sources(alike: int, trusted: int) -> list[str]:
    """The kinds of outsiders that may be spoken of.

    >>> sources(12, 2), sources(2, 3)
    (['12 people with tastes like yours'], ['3 people you trust'])
    """
    kinds = (alike, "with tastes like yours"), (trusted, "you trust")
    return [f"{count:,} people {kind}" for count, kind in kinds if count >= FEW]


def going_by(kinds: list[str], rating: float) -> str:
    return f"Going by {' and '.join(kinds)}, you would rate it {rating:.1f}."


def at_large(raters: int, strangers: int, total: float, scale: Scale) -> str:
    """From everyone's ratings. `strangers` are the raters who are neither members nor trusted."""
    if strangers < FEW:
        return "Little is known about it yet."
    if scale.likes_only:
        return f"{raters:,} people liked it."
    return f"{raters:,} people rated it, {total / raters:.1f} out of {scale.high:g} on average."
