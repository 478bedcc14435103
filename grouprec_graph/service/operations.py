"""The routes under /v1. Each is one function, whose signature gives its fields and its answer."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, fields
from functools import partial
from typing import Any, Literal

import segno

from grouprec_graph.api.disclosure import MemberStats
from grouprec_graph.api.member import App, Member
from grouprec_graph.api.recommender import Recommender
from grouprec_graph.core import limits
from grouprec_graph.core.matching import unaccented
from grouprec_graph.core.options import FILTERS, Options
from grouprec_graph.core.registry import METHODS, STRATEGIES
from grouprec_graph.results import Group, Result, Stats
from grouprec_graph.service.guard import Role

type Function = Callable[..., Result]


@dataclass(frozen=True)
class Operation:
    verb: Literal["GET", "POST"]  # GET takes its fields from the query, POST from a JSON body
    path: str
    call: Function  # takes a `Recommender`, then the fields
    summary: str
    member: Function | None = None  # takes a `Member`, then the same fields; None refuses members
    app: Function | None = None  # likewise, with an `App`
    options: Collection[str] = ()  # the fields of `Options` that it takes too
    writes: bool = False
    stored: bool = False  # whether it reads what the copy in memory lacks, or is as slow
    bulk: bool = False  # whether it may take long, and a large body
    upload: str | None = None  # the field that is the raw body; the others are then in the query

    @property
    def calls(self) -> dict[Role, Function]:
        every: dict[Role, Function | None]
        every = {"operator": self.call, "member": self.member, "app": self.app}
        return {role: call for role, call in every.items() if call}

    def needs_neo4j(self, given: dict[str, Any]) -> bool:
        """The copy in memory has no review text."""
        method = METHODS.get(given.get("method", ""))
        return self.stored or bool(method and method.needs_text)


@dataclass
class Me(Result):
    role: Role
    user: str | None = None


@dataclass
class Users(Result):
    users: list[str]
    total: int  # of all the matches


@dataclass
class Groups(Result):
    groups: list[Group]


@dataclass
class Choice(Result):
    name: str
    summary: str
    needs_ratings: bool
    options: list[str]


@dataclass
class About(Result):
    stats: Stats | MemberStats
    writable: bool
    methods: list[Choice]
    strategies: list[Choice]


@dataclass
class Code(Result):
    rows: list[str]  # of a QR code with its border: "1" is a dark square


def qr(recommender: Recommender, text: str) -> Code:
    """A QR code of this text, such as an invitation's link."""
    content = text.encode(errors="replace")
    limits.check("bytes in a QR code", len(content), limits.CODE_BYTES)
    code = segno.make_qr(content, error="m")
    return Code(["".join(map(str, row)) for row in code.matrix_iter()])


def users(recommender: Recommender | Member, holding: str = "", n: int = 10) -> Users:
    """An exact match comes first, then the ids that start with the text."""
    count, found, text = Options(n=n).n, recommender.users(holding), unaccented(holding)
    found.sort(key=lambda user: (unaccented(user) != text, not unaccented(user).startswith(text)))
    return Users(found[:count], len(found))


def groups(recommender: Recommender | Member) -> Groups:
    return Groups(recommender.groups())


def me(recommender: Recommender | Member | App) -> Me:
    if isinstance(recommender, Member):
        return Me("member", recommender.user)
    return Me("app" if isinstance(recommender, App) else "operator")


def about(recommender: Recommender | Member) -> About:
    methods, strategies = (
        [Choice(name, one.summary, one.needs_ratings, [*one.options]) for name, one in each.items()]
        for each in (METHODS, STRATEGIES)
    )
    if isinstance(recommender, Member):
        default = [one for one in methods if one.name == Options.method]
        return About(recommender.stats(), True, default, strategies)
    return About(recommender.stats(), recommender.dataset is not None, methods, strategies)


_get, _post = partial(Operation, "GET"), partial(Operation, "POST")
_write = partial(Operation, "POST", writes=True)
_LISTING = [option.name for option in fields(Options)]
_SCORING = [name for name in _LISTING if name not in ("n", "shortlist", *FILTERS)]
R, M = Recommender, Member

OPERATIONS = [
    _post(
        "/v1/recommend", R.recommend, "List the best items", M.recommend, App.recommend, _LISTING
    ),
    _post("/v1/predict", R.predict, "Predict a group's ratings", options=_SCORING),
    _post("/v1/explain/item", R.explain_item, "Why this item?", M.explain_item, options=_LISTING),
    _post("/v1/explain/neighbor", R.explain_neighbor, "Why this person?", options=_LISTING),
    _get("/v1/similar", R.similar, "List related items", M.similar, App.similar, stored=True),
    _get("/v1/search", R.search, "Find items by title", M.search),
    _get("/v1/users", users, "Find users by id", users),
    _get("/v1/groups", groups, "List the saved groups", groups, stored=True),
    _get("/v1/group", R.group, "Show a saved group", M.group, stored=True),
    _get("/v1/stats", R.stats, "Count the data", M.stats),
    _get("/v1/about", about, "Say what this service offers", about),
    _get("/v1/me", me, "Say whose token this is", me, me),
    _get("/v1/account", R.account, "Show a user's links and vetoes", M.account, stored=True),
    _get("/v1/ratings", R.ratings, "List a user's ratings", M.ratings, stored=True),
    _post("/v1/quiz", R.quiz, "Choose the items to ask a user about", M.quiz, stored=True),
    _get("/v1/verify", R.verify, "Compare the stored figures with the edges", bulk=True),
    _get("/v1/catalog", R.catalog, "List the tags and usable methods", M.catalog, stored=True),
    _get("/v1/people", R.people, "List the club's own people", stored=True),
    _get("/v1/tonight", R.tonight, "Show a group's next evening", M.tonight, stored=True),
    _get("/v1/unrated", R.unrated, "List the picks that await a rating", M.unrated, stored=True),
    _get("/v1/takeout", R.takeout, "Give all that is kept of a user", M.takeout, stored=True),
    _post("/v1/qr", qr, "Draw a QR code"),
    _write("/v1/tonight/attend", R.attend, "Say who is here", M.attend),
    _write("/v1/tonight/vote", R.vote, "Say yes or no to an item", M.vote),
    _write("/v1/tonight/pick", R.pick, "End the evening with a pick", M.pick),
    _write("/v1/crowd", R.borrow_crowd, "Fill an empty dataset with MovieLens", bulk=True),
    _write("/v1/rate", R.rate, "Give a rating", M.rate),
    _write("/v1/unrate", R.unrate, "Remove a rating", M.unrate),
    _write("/v1/ratings/write", R.write_ratings, "Change many ratings", M.write_ratings, bulk=True),
    _write("/v1/sync", R.sync, "Follow the graph that the dataset came from", bulk=True),
    _write("/v1/seen", R.seen, "Mark an item as seen", M.seen),
    _write("/v1/unseen", R.unseen, "Take that mark back", M.unseen),
    _write("/v1/avoid", R.avoid, "Veto tags or items", M.avoid),
    _write("/v1/unavoid", R.unavoid, "Lift vetoes", M.unavoid),
    _write("/v1/trust", R.trust, "Let one user trust another; from a member, ask to", M.trust),
    _write("/v1/untrust", R.untrust, "Remove trust", M.untrust),
    _write("/v1/trust/ask", R.ask_trust, "Ask to trust someone", M.trust),
    _write("/v1/trust/accept", R.accept_trust, "Agree to be trusted", M.accept_trust),
    _write("/v1/trust/decline", R.decline_trust, "End a request for trust", M.decline_trust),
    _write(
        "/v1/import",
        R.import_history,
        "Import an export",
        M.import_history,
        bulk=True,
        upload="file",
    ),
    _write("/v1/user/add", R.add_user, "Add a user"),
    _write("/v1/invite", R.invite, "Give a user a token and a link"),
    _write("/v1/revoke", R.revoke, "End a user's token", M.revoke),
    _write("/v1/forget", R.forget, "Erase a user", M.forget, bulk=True),
    _write("/v1/item/add", R.add_item, "Add an item"),
    _write("/v1/item/remove", R.remove_item, "Remove an item"),
    _write("/v1/group/create", R.create_group, "Save a group", M.create_group),
    _write("/v1/group/add", R.add_members, "Add members to a group"),
    _write("/v1/group/invite", R.invite_members, "Invite users to a group", M.invite_members),
    _write("/v1/group/join", R.join_group, "Accept an invitation", M.join_group),
    _write("/v1/group/decline", R.decline_group, "End an invitation", M.decline_group),
    _write("/v1/group/remove", R.remove_members, "Remove members from a group", M.remove_members),
    _write("/v1/group/delete", R.delete_group, "Delete a group", M.delete_group),
    _write("/v1/group/choose", R.choose, "Record a group's pick", M.choose),
    _write("/v1/group/unchoose", R.unchoose, "Take back a group's pick", M.unchoose),
]
