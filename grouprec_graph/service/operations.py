"""The routes under /v1. Each is one function, whose signature gives its fields and its answer."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, fields
from typing import Any, Literal

from grouprec_graph.api.recommender import Recommender
from grouprec_graph.core.options import FILTERS, Options
from grouprec_graph.core.registry import METHODS, STRATEGIES
from grouprec_graph.results import Group, Result, Stats


@dataclass(frozen=True)
class Operation:
    verb: Literal["GET", "POST"]  # GET takes its fields from the query, POST from a JSON body
    path: str
    call: Callable[..., Result]  # takes a `Recommender`, then the fields
    summary: str
    options: Collection[str] = ()  # the fields of `Options` that it takes too
    writes: bool = False

    def needs_neo4j(self, given: dict[str, Any]) -> bool:
        """Whether it reads what the copy in memory lacks: saved groups, or review text."""
        method = METHODS.get(given.get("method", ""))
        about_groups = self.call in (groups, Recommender.group) or given.get("group") is not None
        return about_groups or bool(method and method.needs_text)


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
    stats: Stats
    writable: bool
    methods: list[Choice]
    strategies: list[Choice]


def users(recommender: Recommender, holding: str = "", n: int = 10) -> Users:
    """An exact match comes first, then the ids that start with the text."""
    count, found, text = Options(n=n).n, recommender.users(holding), holding.lower()
    found.sort(key=lambda user: (user.lower() != text, not user.lower().startswith(text)))
    return Users(found[:count], len(found))


def groups(recommender: Recommender) -> Groups:
    return Groups(recommender.groups())


def about(recommender: Recommender) -> About:
    methods, strategies = (
        [Choice(name, one.summary, one.needs_ratings, [*one.options]) for name, one in each.items()]
        for each in (METHODS, STRATEGIES)
    )
    return About(recommender.stats(), recommender.dataset is not None, methods, strategies)


def _write(path: str, call: Callable[..., Result], summary: str) -> Operation:
    return Operation("POST", path, call, summary, writes=True)


_LISTING = [option.name for option in fields(Options) if option.name != "tuning"]
_SCORING = [name for name in _LISTING if name not in ("n", "shortlist", *FILTERS)]

OPERATIONS = [
    Operation("POST", "/v1/recommend", Recommender.recommend, "List the best items", _LISTING),
    Operation("POST", "/v1/predict", Recommender.predict, "Predict a group's ratings", _SCORING),
    Operation("POST", "/v1/explain/item", Recommender.explain_item, "Why this item?", _LISTING),
    Operation(
        "POST", "/v1/explain/neighbor", Recommender.explain_neighbor, "Why this person?", _LISTING
    ),
    Operation("GET", "/v1/search", Recommender.search, "Find items by title"),
    Operation("GET", "/v1/users", users, "Find users by id"),
    Operation("GET", "/v1/groups", groups, "List the saved groups"),
    Operation("GET", "/v1/group", Recommender.group, "Show a saved group"),
    Operation("GET", "/v1/stats", Recommender.stats, "Count the data"),
    Operation("GET", "/v1/about", about, "Say what this service offers"),
    _write("/v1/rate", Recommender.rate, "Give a rating"),
    _write("/v1/unrate", Recommender.unrate, "Remove a rating"),
    _write("/v1/trust", Recommender.trust, "Let one user trust another"),
    _write("/v1/untrust", Recommender.untrust, "Remove trust"),
    _write("/v1/forget", Recommender.forget, "Erase a user"),
    _write("/v1/item/add", Recommender.add_item, "Add an item"),
    _write("/v1/item/remove", Recommender.remove_item, "Remove an item"),
    _write("/v1/group/create", Recommender.create_group, "Save a group"),
    _write("/v1/group/add", Recommender.add_members, "Add members to a group"),
    _write("/v1/group/remove", Recommender.remove_members, "Remove members from a group"),
    _write("/v1/group/delete", Recommender.delete_group, "Delete a group"),
    _write("/v1/group/choose", Recommender.choose, "Record a group's pick"),
    _write("/v1/group/unchoose", Recommender.unchoose, "Take back a group's pick"),
]
