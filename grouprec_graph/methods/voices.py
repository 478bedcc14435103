"""How loudly each member is heard, and what stands in for the ratings that they lack.

`counts` has each member's number of ratings. Tables are members × items.
"""

import numpy as np

from grouprec_graph.core.arrays import Floats, Ints
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import APPROVAL

FRIEND = 0.13  # the weight of a lone trust edge's votes, before what trust is worth
FRIEND_IN_STRANGERS = 5.0  # in a small dataset, a friend must still outweigh a few strangers
QUIET = 0.05  # the loudness of a member with no votes


@compiled
def _fade(ratings: int) -> float:
    """The need for more than one's own ratings."""
    return 1 / (1.0 + ratings) ** 2


@compiled
def needed_trust(
    counts: Ints, owner: Ints, trusts: Floats, trusted: Floats, start: Ints, stop: Ints, enough: int
) -> tuple[Floats, bool]:
    """The trust either way on each link from a member with few ratings to someone with any."""
    strength, found = np.zeros(len(owner)), False
    for link in range(len(owner)):
        trust = max(trusts[link], trusted[link])
        if trust > 0 and counts[owner[link]] < enough and stop[link] > start[link]:
            strength[link], found = trust, True
    return strength, found


@compiled
def add_friends(
    weight: Floats, counts: Ints, owner: Ints, trust: Floats, ties: Floats, users: int
) -> None:
    """Add what each link weighs by trust: less where either end has many such links."""
    friends = np.zeros(len(counts))
    for link in range(len(owner)):
        if trust[link]:
            friends[owner[link]] += trust[link]
    for link in range(len(owner)):
        if trust[link]:
            friend = FRIEND * ((1 + friends[owner[link]]) * (1 + ties[link])) ** -0.25
            friend += FRIEND_IN_STRANGERS / users
            weight[link] += _fade(counts[owner[link]]) * trust[link] * friend


@compiled
def voice(counts: Ints, length: Floats, by_count: float, by_loudness: float) -> Floats:
    """Evens the members out: a long history draws many votes, yet is one person's evening."""
    voices = np.empty(len(counts))
    for member in range(len(counts)):
        history, loudness = min(counts[member], 100) + 1.0, length[member] + QUIET
        voices[member] = 100 * history**by_count * loudness**by_loudness
    return voices


@compiled
def popularity(counts: Ints, approval: Ints, users: int) -> Floats:
    """The votes from everyone at large."""
    votes = np.empty((len(counts), len(approval)))
    for member in range(len(counts)):
        for column in range(len(approval)):
            votes[member, column] = _fade(counts[member]) * (approval[column] / (APPROVAL * users))
    return votes


@compiled
def relevance(counts: Ints, voices: Floats, votes: Floats, raters: Ints, by_fame: float) -> Floats:
    """votes², so that a strong match beats many weak ones, less for fame as histories grow."""
    worth = np.empty(votes.shape)
    for column in range(len(raters)):
        fame = by_fame * np.log(1.0 + raters[column])
        for member in range(len(counts)):
            discount = np.exp(fame * (1 - _fade(counts[member])))
            worth[member, column] = voices[member] * votes[member, column] ** 2 * discount
    return worth
