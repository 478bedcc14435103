"""What the library returns. What a method does not define is None."""

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

if TYPE_CHECKING:
    import pandas as pd

Basis = Literal["ratings", "trust", "popularity", "nothing"]
Kind = Literal["neighbor", "trust", "popularity", "trend", "own-rating", "baseline", "clipping"]
Status = Literal["listed", "outranked", "not-shortlisted", "seen", "chosen", "filtered", "vetoed"]
_ATOMS = frozenset([str, float, int, bool, dict, type(None)])


@dataclass
class Result:
    _rows: ClassVar[str | None] = None  # the field that `to_frame` tabulates

    def to_dict(self) -> dict[str, Any]:
        """The result as plain values: the same as the command's and the service's JSON."""
        plain = vars(self).copy()
        for name, value in plain.items():
            if type(value) not in _ATOMS:
                plain[name] = _plain(value)
        return plain

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        whole = asdict(self)
        return pd.DataFrame(whole[self._rows] if self._rows else [whole])


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(part) for part in value]
    return value.to_dict() if isinstance(value, Result) else value


@dataclass
class PredictedItem(Result):
    item: str
    title: str | None
    rating: float | None  # the group's
    disagreement: float | None  # the sample variance of `predictions`
    balance: float | None  # λ: the say of trusted outsiders, where any rated the item
    predictions: dict[str, float | None]  # by member


@dataclass
class ListedItem(PredictedItem):
    rank: int
    score: float | None
    reason: str
    personal: dict[str, str] = field(default_factory=dict)  # by member, for their eyes only
    tags: list[str] = field(default_factory=list)
    year: int | None = None


@dataclass
class Share(Result):
    """One member's part in a list."""

    user: str
    basis: Basis  # what their part rests on
    weight: float
    served: float | None  # the list's worth to them, where 1 is their own best list


@dataclass
class Prediction(Result):
    _rows = "items"
    members: list[str]
    method: str
    strategy: str | None
    items: list[PredictedItem]
    notes: list[str]


@dataclass
class Recommendation(Result):
    _rows = "items"
    members: list[str]
    method: str
    strategy: str | None
    items: list[ListedItem]
    shares: list[Share]
    notes: list[str]
    group: str | None = None


@dataclass
class Term(Result):
    """One named part of a score."""

    kind: Kind
    user: str | None  # who contributed, if a person did
    member: str | None  # on whose behalf, if on one member's
    contribution: float
    rating: float | None = None  # that person's rating of the item
    weight: float | None = None  # their weight or similarity, or the member's trust in them
    inferred: float | None = None  # their rating as read from their review
    words: dict[str, float] | None = None  # the words that moved it, in rating units


@dataclass
class Influence(Result):
    """How far one of a member's own ratings raised or lowered their prediction."""

    item: str
    title: str | None
    rating: float
    contribution: float


class Because(NamedTuple):
    """Three fields of a `MemberView`."""

    usual: float
    bias: float
    because: list[Influence]


@dataclass
class MemberView(Result):
    user: str
    basis: Basis
    rating: float | None  # predicted, or their own if `seen`
    seen: bool
    correlation: int | None  # the number of their items on which they side with the group
    say: float | None  # their share of the members' combined rating
    contribution: float | None  # the sum of the terms on their behalf
    # These three add up to `rating`, before it is kept within the scale.
    usual: float | None = None  # what they give an average item
    bias: float | None = None  # how far above average everyone rates this one
    because: list[Influence] = field(default_factory=list)  # the largest first


@dataclass
class TrustedRating(Result):
    member: str
    user: str
    trust: float
    rating: float


@dataclass
class ItemExplanation(Result):
    _rows = "terms"
    item: str
    title: str | None
    members: list[str]
    method: str
    strategy: str | None
    status: Status
    rank: int | None
    verdict: str  # why it is or is not on the list
    decided: str  # what settled its place, under this strategy
    reason: str
    score: float | None
    rating: float | None
    members_rating: float | None  # before trusted outsiders are heard (CGP)
    trusted_rating: float | None  # the trusted outsiders' (OAR)
    disagreement: float | None
    balance: float | None  # λ
    views: list[MemberView]
    trusted: list[TrustedRating]
    terms: list[Term]  # they add up to `score`
    notes: list[str]


@dataclass
class SharedItem(Result):
    item: str
    title: str | None
    member_rating: float
    neighbor_rating: float


@dataclass
class Link(Result):
    """How one person relates to one member."""

    member: str
    shared: list[SharedItem] = field(default_factory=list)
    similarity: float | None = None
    parts: dict[str, float] = field(default_factory=dict)
    correlation: int | None = None
    trusts: float | None = None  # the member's trust in them
    trusted_by: float | None = None  # their trust in the member
    rank: int | None = None  # among this member's candidates
    chosen: bool = False


@dataclass
class NeighborExplanation(Result):
    _rows = "links"
    neighbor: str
    members: list[str]
    method: str
    item: str | None
    chosen: bool
    verdict: str
    similarity: float | None  # to the group, where the method has a virtual user
    rank: int | None  # likewise; otherwise their best rank with any member
    cutoff: int
    links: list[Link]
    contributions: dict[str, float]  # to the scores of the listed items, or of `item`
    notes: list[str]


@dataclass
class RelatedItem(Result):
    item: str
    title: str | None
    rank: int
    score: float
    reason: str
    tags: list[str]
    year: int | None


@dataclass
class Related(Result):
    """The items that are most like one item."""

    _rows = "items"
    item: str
    title: str | None
    items: list[RelatedItem]


@dataclass
class Match(Result):
    item: str
    title: str | None
    ratings: int
    mean: float | None


@dataclass
class Matches(Result):
    _rows = "items"
    items: list[Match]


@dataclass
class NamedItem(Result):
    item: str
    title: str | None


@dataclass
class Membership(Result):
    name: str
    members: list[str]
    invited: list[str]  # they have not joined yet


@dataclass
class Account(Result):
    """What is kept about one user, apart from their ratings. Trust is given as weights by user."""

    user: str
    has_token: bool
    trusts: dict[str, float]
    trusted_by: dict[str, float]
    asked: dict[str, float]  # whom they have asked to trust
    asked_by: dict[str, float]  # who waits for their answer
    groups: list[Membership]
    invitations: list[Membership]  # the groups that they may join
    avoided_tags: list[str]
    avoided_items: list[NamedItem]
    seen: list[NamedItem]


@dataclass
class Stats(Result):
    dataset: str | None
    users: int
    items: int
    ratings: int
    trust: int
    scale: list[float] | None  # None where the data holds likes only
    mean: float | None


@dataclass
class DatasetInfo(Result):
    name: str
    format: int | None
    revision: int | None
    users: int | None
    items: int | None
    ratings: int | None
    trust: int | None


@dataclass
class Evening(Result):
    """A group's choice, and how well it served each person present, from 0 to 1."""

    item: str
    title: str | None
    at: int  # milliseconds since 1970 UTC
    served: dict[str, float]


@dataclass
class Group(Result):
    _rows = "history"
    name: str
    members: list[str]
    history: list[Evening] = field(default_factory=list)  # oldest first


@dataclass
class Change(Result):
    """What a write did, and where."""

    server: str
    dataset: str
    revision: int
    message: str


@dataclass
class Imported(Change):
    """What came of one person's export."""

    ratings: int  # of its ratings, those that have a place in the catalog
    seen: int  # likewise, of its items with no rating
    added: int  # of those ratings, the new ones
    matched: int  # its films or books that were found in the catalog
    unmatched: list[str]  # the titles of the others
    notes: list[str]
    new_items: list[str]  # the ids under which `add_items` has added some of those


@dataclass
class RatedItem(NamedItem):
    rating: float
    at: int | None  # milliseconds since 1970 UTC


@dataclass
class History(Result):
    _rows = "items"
    user: str
    items: list[RatedItem]  # newest first
    seen: list[NamedItem]  # with no rating


@dataclass
class Quiz(Result):
    _rows = "items"
    user: str
    items: list[NamedItem]  # the best question first


@dataclass
class Verification(Result):
    """Whether a dataset's stored figures agree with its edges."""

    server: str
    dataset: str
    revision: int
    ok: bool
    count: int  # of problems
    problems: list[str]  # the first hundred


@dataclass
class Invitation(Change):
    user: str
    token: str  # shown only this once
    link: str


@dataclass
class Votes(NamedItem):
    yes: list[str]
    no: list[str]
    agreed: bool  # everyone present says yes


@dataclass
class Tonight(Result):
    """A saved group's next evening. It starts afresh with each pick."""

    _rows = "votes"
    group: str
    members: list[str]
    absent: list[str]
    guests: list[str]
    present: list[str]
    votes: list[Votes]  # of those present, the most wanted first
    turn: str | None  # whom past picks served least, if anyone stands out
    last: Evening | None  # the latest pick, without `served`
    revision: int
    evening: int  # one more than the number of picks so far


@dataclass
class Attended(NamedItem):
    group: str
    at: int
    served: float  # in tenths


@dataclass
class Picks(Result):
    _rows = "items"
    items: list[Attended]  # newest first


@dataclass
class Plan(Result):
    """What one person has said about a group's next evening."""

    group: str
    away: bool = False
    guest: bool = False
    yes: list[str] = field(default_factory=list)
    no: list[str] = field(default_factory=list)


@dataclass
class Takeout(Result):
    """All that is kept about one user."""

    _rows = "ratings"
    account: Account
    ratings: list[RatedItem]
    reviews: dict[str, str]  # by item
    evenings: list[Attended]
    plans: list[Plan]


@dataclass
class Person(Result):
    user: str
    has_token: bool
    ratings: int


@dataclass
class Roster(Result):
    _rows = "people"
    people: list[Person]


@dataclass
class Catalog(Result):
    """What a form can offer on this data."""

    tags: list[str]
    step: float | None  # between the ratings that people give; None if they follow no steps
    methods: list[str]  # those that the data allows
