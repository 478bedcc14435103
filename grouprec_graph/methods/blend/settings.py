"""Every constant of `blend`. A question's `tuning` replaces some, as in `{"penalty": 30}`."""

from functools import lru_cache
from typing import NamedTuple

from grouprec_graph.core.errors import InputError, not_found
from grouprec_graph.core.options import Options


class Settings(NamedTuple):
    """Compiled loops take it as an argument, so none of its values is frozen into their code.

    A damping is a number of imagined ratings at the mean, which steadies a figure from few.
    """

    # The neighbors' weights
    neighbors: int = 250  # candidates for each member
    lukewarm: float = 0.6  # what a rating below its owner's mean counts for; one above counts 1
    usual_raters: float = 30.0  # an item with so many raters counts 1 in a member's history
    rarity: float = 0.125  # the exponent by which a rarer one counts more
    penalty: float = 22.0  # on a neighbor's squared weight
    penalty_growth: float = 0.375  # its exponent of the neighbor's number of ratings
    first_stride: float = 0.4  # a short first sweep leaves later candidates something to explain
    center_damping: float = 6.0  # of a person's mean, when ratings are compared
    overlap_damping: float = 5.0  # of a correlation
    opposed: float = -0.25  # a neighbor with a correlation below this has no vote,
    evidence: float = 4.0  # given at least so many shared items

    # Trust, and members with few ratings
    fade: float = 2.0  # trust and popularity fade as (1 + the member's ratings) to minus this
    established: float = 10.0  # from so many ratings on, a member needs no votes from trust
    friend: float = 0.13  # the weight of a lone trust edge, before what trust is worth
    friend_crowding: float = 0.25  # the exponent by which it falls where either end has many
    friend_in_strangers: float = 5.0  # in a small dataset, a friend outweighs so many strangers
    pairs: int = 1000  # the trusting pairs on which trust's worth is measured
    strangers: int = 8  # for each of them, the other people's trustees who stand for chance
    no_better: float = 1.25  # trust is worth 0 where pairs are so many times as alike as chance,
    fully_better: float = 2.5  # and 1 from so many times
    benefit_of_doubt: float = 30.0  # as many pairs as speak for trust before any is seen
    least_worth: float = 0.05  # a lower worth counts as 0
    newcomer_best: int = 10  # a newcomer's so many best items count at most as another member's,
    newcomer_most: float = 2.5  # or through trust up to so many times as much,
    sure: float = 0.4  # as far as the others' strongest vote falls short of this
    faint: float = 0.1  # trust is no basis where its votes are below this share of popularity's

    # Votes
    half_vote: float = 0.6  # for a rating that is not low, yet below its owner's mean
    own_vote: float = 0.2  # for an item that the member rated, as a share of their votes' length
    quiet: float = 0.05  # the length of the votes of a member who has none
    long_history: float = 100.0  # ratings past so many do not lower a member's voice further
    by_history: float = -0.8  # the voice's exponent of the member's number of ratings
    by_loudness: float = -0.5  # and of the length of their votes
    by_fame: float = -0.15  # an item's exponent of its number of raters
    own_share: float = 3.0  # each member adds their own best one in so many of the shortlist

    # Each member's rating
    item_damping: float = 15.0  # of an item's bias
    member_damping: float = 3.5  # of a member's usual rating
    item_say: float = 0.7  # of the item's bias, beside neighbors whose say is at most 1 each
    anyone_say: float = 0.001  # of a neighbor who shows no agreement
    trusted_say: float = 0.01  # what full trust adds to a say

    # The score
    liking: float = 3.0  # a prediction a whole scale above the usual multiplies a part by e³
    verdict: float = 6.0  # likewise for how far the strategy and trust move the group's rating
    caution: float = 0.5  # a lone, fully trusted outsider counts for 1 / (1 + this)


DEFAULTS = Settings()


def settings_of(options: Options) -> Settings:
    return _tuned(tuple(options.tuning.items())) if options.tuning else DEFAULTS


@lru_cache(64)
def _tuned(changes: tuple[tuple[str, float], ...]) -> Settings:
    for name in dict(changes).keys() - Settings._fields:
        raise InputError(str(not_found("setting", name, Settings._fields)))
    return Settings(**{name: type(getattr(DEFAULTS, name))(value) for name, value in changes})
