"""What members are shown of a result. A field that is not named here stays the operator's.

Scores, predicted ratings, balances, and items' means and counts are left out. Each is a known
function of other people's ratings, and can be solved for one of them: at once where few have rated
an item, or by asking before and after. Rounding would not help, since members can shift their own
ratings until a rounded value flips.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from grouprec_graph import results
from grouprec_graph.core.errors import ForbiddenError
from grouprec_graph.core.options import Options
from grouprec_graph.methods.shared.reasons import FEW
from grouprec_graph.results import Basis, NamedItem, Result, Status

# Other options can narrow a list to one neighbor's ratings, or test a prediction against a line.
OPTIONS = {"n", "offset", "strategy", "weights", "novelty", "guest_ratings"}
OPTIONS |= {"only", "exclude", "tags", "without_tags", "year", "allow_seen"}
CITED = 5  # of a member's own ratings, in an explanation


def check_options(given: Mapping[str, Any]) -> None:
    for name, value in given.items():
        if not (name in OPTIONS or value is None or (name, value) == ("method", Options.method)):
            raise ForbiddenError(f"Only the operator may choose `{name}=`.")


@dataclass
class RankedItem(NamedItem):
    rank: int
    reason: str
    tags: list[str]
    year: int | None


@dataclass
class MemberItem(RankedItem):
    personal: dict[str, str]  # the reader's own line only


@dataclass
class MemberRelated(NamedItem):
    _rows = "items"
    items: list[RankedItem]


@dataclass
class MemberShare(Result):
    user: str
    basis: Basis
    weight: float


@dataclass
class MemberList(Result):
    _rows = "items"
    members: list[str]
    method: str
    strategy: str | None
    items: list[MemberItem]
    shares: list[MemberShare]
    notes: list[str]
    group: str | None


@dataclass
class OwnInfluence(NamedItem):
    rating: float
    raised: bool  # else it lowered the prediction


@dataclass
class Presence(Result):
    user: str
    basis: Basis
    seen: bool
    because: list[OwnInfluence]  # empty but for the reader; the largest first


@dataclass
class MemberExplanation(NamedItem):
    members: list[str]
    status: Status
    rank: int | None
    verdict: str
    reason: str
    views: list[Presence]
    notes: list[str]


@dataclass
class MemberMatches(Result):
    _rows = "items"
    items: list[NamedItem]


@dataclass
class MemberStats(Result):
    dataset: str | None
    items: int
    scale: list[float] | None


@dataclass
class MemberChange(Result):
    dataset: str
    revision: int
    message: str


@dataclass
class MemberImport(MemberChange):
    ratings: int
    seen: int
    added: int
    matched: int
    unmatched: list[str]
    notes: list[str]


def cut[R: Result](kind: type[R], whole: Result, **given: Any) -> R:
    """The fields of `whole` that `kind` has, apart from those that are given."""
    names = (field.name for field in fields(kind) if field.name not in given)
    return kind(**{name: getattr(whole, name) for name in names}, **given)


def change(whole: results.Change) -> MemberChange:
    return cut(MemberChange, whole)


def recommendation(whole: results.Recommendation, reader: str | None) -> MemberList:
    """`reader` is the one member whose own lines stay, if there is one."""
    items = [
        cut(
            MemberItem,
            item,
            personal={who: line for who, line in item.personal.items() if who == reader},
        )
        for item in whole.items
    ]
    shares = [cut(MemberShare, share) for share in whole.shares]
    return cut(MemberList, whole, items=items, shares=shares)


def explanation(whole: results.ItemExplanation, reader: str) -> MemberExplanation:
    """With few neighbors behind it, `because` would show what they thought of the item."""
    voters = {one.user for one in whole.terms if one.member == reader and one.kind == "neighbor"}
    views = []
    for view in whole.views:
        own = view.because[:CITED] if view.user == reader and len(voters) >= FEW else []
        because = [cut(OwnInfluence, one, raised=one.contribution > 0) for one in own]
        views.append(cut(Presence, view, because=because))
    return cut(MemberExplanation, whole, views=views)


def related(whole: results.Related) -> MemberRelated:
    return cut(MemberRelated, whole, items=[cut(RankedItem, item) for item in whole.items])


def group(whole: results.Group) -> results.Group:
    """Past guests and former members go unnamed. Tenths are enough to see whose turn it is."""
    history = []
    for evening in whole.history:
        served = evening.served.items()
        shown = {user: round(level, 1) for user, level in served if user in whole.members}
        history.append(cut(results.Evening, evening, served=shown))
    return cut(results.Group, whole, history=history)
