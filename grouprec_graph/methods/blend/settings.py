"""Every constant of `blend`. A question's `tuning` replaces some, as in `{"penalty": 30}`."""

from functools import lru_cache
from typing import NamedTuple

from grouprec_graph.core.errors import InputError, not_found, quoted
from grouprec_graph.core.options import Options, finite


class Settings(NamedTuple):
    """Compiled loops take it as an argument, so none of its values is frozen into their code."""

    # The neighbors' weights
    neighbors: int = 250  # candidates for each member
    lukewarm: float = 0.6  # what a rating below its owner's mean counts for; one above counts 1
    usual_raters: float = 30.0  # an item with so many raters counts 1 in a member's history
    rarity: float = 0.125  # the exponent by which a rarer one counts more
    recent: float = 20.0  # a member's rating counts half once so many of theirs are later
    penalty: float = 22.0  # on a neighbor's squared weight
    penalty_growth: float = 0.375  # its exponent of the neighbor's number of ratings
    first_stride: float = 0.4  # a short first sweep leaves later candidates something to explain
    opposed: float = -0.25  # a neighbor whose correlation is below this has no vote,
    evidence: int = 4  # given at least so many shared items

    # Trust, and members with few ratings
    fade: float = 2.0  # trust and popularity fade as (1 + the member's ratings) to minus this
    established: int = 10  # from so many ratings on, a member needs no votes from trust
    friend: float = 0.13  # the weight of a lone trust edge, before what trust is worth
    friend_crowding: float = 0.25  # the exponent by which it falls where either end has many
    friend_in_strangers: float = 5.0  # in a small dataset, a friend outweighs so many strangers
    pairs: int = 1000  # the trusting pairs on which trust's worth is measured
    strangers: int = 8  # for each of them, the other people's trustees who stand for chance
    best_liked: int = 10  # the items that stand for popularity in that measure
    full_edge: float = 0.25  # trust is worth 1 where a friend beats chance by so much of popularity
    least_worth: float = 0.03  # friends always count enough to reorder near ties
    benefit_of_doubt: float = 30.0  # as many pairs as speak for trust before any is seen
    newcomer_best: int = 10  # a newcomer's so many best items count at most as another member's,
    newcomer_most: float = 2.5  # or through trust up to so many times as much,
    sure: float = 0.4  # as far as the others' strongest vote falls short of this
    faint: float = 0.1  # trust is no basis where its votes are below this share of popularity's

    # The trend. Ages are in turnovers: the time in which one batch has its latest ratings.
    batch_share: float = 0.05  # of all users
    least_batch: int = 6
    largest_batch: int = 1000
    horizon: float = 30.0  # older ratings are not read
    fresh: float = 0.02  # a rating fades as (1 + age / this, or a day if that is longer)
    decay: float = 1.5  # to minus this
    burst: float = 4.0  # one person has at most so many votes in the trend
    sitting: int = 100  # so many ratings in a day are a history being entered, and cast no vote
    trend_strictness: float = 3.0  # the exponent of a vote there, so that half votes count little
    unknown_raters: float = 15.0  # imagined earlier raters of each item
    hot: int = 500  # the items for which the trend casts votes of its own
    trending: float = 15.0  # those votes at even odds, for a member whose votes have length 1

    # Kinds
    crowd_items: int = 1000  # the best liked items, whose ratings say how common each kind is
    rare_kind: float = 0.002  # the least share of any kind
    kind_damping: float = 5.0  # imagined votes of a member that go where the crowd's do
    kind: float = 3.0  # an item is worth e^(−this · the devotion that it misses)
    devoted: float = 2.0  # a member follows the trend by e^(−this · their devotion²)

    # Votes
    half_vote: float = 0.6  # for a rating that is not low, yet below its owner's mean
    own_vote: float = 0.2  # for an item that the member rated, as a share of their votes' length
    quiet: float = 0.05  # the length of the votes of a member who has none
    long_history: float = 100.0  # ratings past so many do not lower a member's voice further
    by_history: float = -0.8  # the voice's exponent of the member's number of ratings
    by_loudness: float = -0.5  # and of the length of their votes
    by_fame: float = -0.15  # an item's exponent of its number of raters
    by_novelty: float = -1.0  # what a novelty of 1 adds to that exponent
    shortlist: int = 100  # the items that are scored for the first places
    own_share: float = 0.15  # each member adds their own best items, so many for each of those

    # Each member's rating
    damping: float = 8.0  # imagined average ratings, which steady every mean of few real ones
    cells: int = 50_000  # this over the member's number of ratings: the neighbors who are heard
    same_raters: float = 0.5  # likeness from having the same raters,
    same_verdicts: float = 12.0  # and from their agreeing ratings
    unshared_raters: float = 40.0  # imagined raters whom an item shares with no other
    same_trait: float = 0.1  # likeness from the same tags, and again from the same era
    marked: float = 300.0  # how much more those count where the member's ratings stand out
    era: float = 20.0  # years
    same_bias: float = 5.0  # likeness from being as well liked,
    same_fame: float = 0.01  # and as widely rated
    steps: int = 12  # of the solver, at most
    settled: float = 0.01  # the share of the squared error at which it stops

    # The score
    liking: float = 10.0  # the slope of the logistic curve of a prediction above the usual
    liking_by_pace: float = 3.0  # what a pace of 1 adds to that curve's exponent
    verdict: float = 6.0  # where the strategy and trust move the rating a whole scale: e^this
    objection: float = 3.0  # likewise for a member who has rated it below their usual
    caution: float = 0.5  # a lone, fully trusted outsider counts for 1 / (1 + this)
    dislike: float = 0.2  # an item so much of the scale below a member's usual does not serve them


DEFAULTS = Settings()


def settings_of(options: Options) -> Settings:
    return _tuned(tuple(options.tuning.items())) if options.tuning else DEFAULTS


@lru_cache(64)
def _tuned(changes: tuple[tuple[str, float], ...]) -> Settings:
    for name in dict(changes).keys() - Settings._fields:
        raise InputError(str(not_found("setting", name, Settings._fields)))
    for name, value in changes:
        if finite(quoted(name), value) < 0 and type(getattr(DEFAULTS, name)) is int:
            raise InputError(f"{quoted(name)} is a count, so it cannot be {value:g}.")
    return Settings(**{name: type(getattr(DEFAULTS, name))(value) for name, value in changes})
