"""One write to a dataset: a transaction under its lock, which keeps every stored figure right."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from neo4j import Record

from grouprec_graph.core.contents import Forgotten, Pair
from grouprec_graph.core.errors import GroupRecError, InputError, not_found
from grouprec_graph.core.graph import lot
from grouprec_graph.core.tables import NO_TIME, minutes
from grouprec_graph.store.neo4j import batches, figures, profiles
from grouprec_graph.store.neo4j.connection import Run
from grouprec_graph.store.neo4j.figures import Properties, Rated
from grouprec_graph.store.neo4j.graph import Neo4jGraph
from grouprec_graph.store.neo4j.header import Header
from grouprec_graph.store.neo4j.layout import EDGES

if TYPE_CHECKING:
    from grouprec_graph.reviews import Dictionary

_NONE: Mapping[str, Any] = {}


class Rating(NamedTuple):
    user: str
    key: int
    value: float | None  # None removes the rating
    at: int | None = None
    review: str | None = None  # None keeps a stored review, and "" removes it
    live: bool = True  # given by a write, so that no later load takes it away


class UnknownError(Exception):
    """A write met an unknown name. Near matches take long to find, so `explain` runs unlocked."""

    def __init__(self, explain: Callable[[Neo4jGraph], GroupRecError], advice: str = "") -> None:
        self.explain, self.advice = explain, advice


class Edit:
    def __init__(
        self, run: Run, header: Header, dictionary: Callable[[Neo4jGraph], Dictionary]
    ) -> None:
        """`header` was read under the lock."""
        self.graph, self._header = Neo4jGraph(run, header), asdict(header)
        self._users: dict[str, Properties] = {}
        self._items: dict[str, tuple[int, str | None]] = {}
        self._dictionary = dictionary
        self._waiting: dict[tuple[str, int], Rating] = {}  # see `give`

    def begin(self) -> None:
        """Start a write. Ratings may be several to a transaction."""
        self._header["revision"] += 1
        self.created: dict[str, list[str]] = {"users": [], "items": []}

    @property
    def revision(self) -> int:
        return int(self._header["revision"])

    def run(self, name: str, /, **parameters: Any) -> list[Record]:
        return self.graph.run(name, revision=self.revision, **parameters)

    def finish(self) -> None:
        self._store_waiting()
        self.run("write/header", dataset=self._header["name"], header=self._header)

    @cached_property
    def forgotten(self) -> Forgotten:
        return Forgotten(frozenset(self.run("write/forgotten")[0][0]))

    def _set_forgotten(self, forgotten: Forgotten) -> None:
        if forgotten != self.forgotten:
            self.run("write/marker", marker={"forgotten": sorted(forgotten.hashes) or None})
            self.forgotten = forgotten

    def missing_users(self, users: Iterable[str]) -> list[str]:
        """Read these users, and return those who do not exist."""
        unread = [user for user in dict.fromkeys(users) if user not in self._users]
        names = [*figures.PACKED, "avoidedTags"]
        for some in batches.cut(unread, lambda _: 2_000):
            for user, values in self.run("write/users", users=some, names=names)[0][0]:
                node = self._users[user] = dict(zip(names, values, strict=True))
                node["profile"] = node["profile"] or b""
        return [user for user in unread if user not in self._users]

    def need_users(self, users: Iterable[str], new: bool | None = None, live: bool = True) -> None:
        """Check that these users exist, or with `new` create them, even if they were forgotten.

        None is for a write that has no `new`.
        """
        if not (missing := self.missing_users(users)):
            return
        if not new:
            raise UnknownError(
                lambda now: not_found("user", missing[0], now.names("user"), now.summary.where),
                "" if new is None else " Use `new=True` to add a new user.",
            )
        self._set_forgotten(self.forgotten.removing(missing))
        fresh = figures.UNRATED_USER | {"avoidedTags": None, "live": live or None}
        self.put_users([fresh | {"id": user} for user in missing])
        self._header["users"] += len(missing)
        self.created["users"] += missing

    def put_users(self, rows: Iterable[Properties]) -> None:
        """Set properties of users whom `need_users` has checked. Each row has an `id`."""
        for some in batches.cut(rows, batches.size):
            self.run("write/put_users", rows=some)
            for row in some:
                self._users.setdefault(row["id"], {}).update(row)

    def avoided_tags(self, user: str) -> set[str]:
        return set(self._users[user]["avoidedTags"] or ())

    def read_items(self, ids: Iterable[str]) -> Mapping[str, tuple[int, str | None]]:
        """The key and title of each of these that exists, and of the items read before."""
        if unread := [item for item in ids if item not in self._items]:
            self._items.update(self.run("write/items", ids=unread)[0][0])
        return self._items

    def put_items(
        self,
        ids: Sequence[str],
        titles: Mapping[str, str] = _NONE,
        tags: Mapping[str, Sequence[str]] = _NONE,
        years: Mapping[str, int] = _NONE,
        links: Mapping[str, Sequence[str]] = _NONE,
        live: bool = True,
    ) -> dict[str, int]:
        """Add the items that are new, set the given facts, and return all the keys."""
        keys, rows = self.graph.keys(ids), []
        for item in ids:
            row: Properties = {}
            if item not in keys:
                keys[item] = self._header["keys"]
                row |= figures.UNRATED_ITEM | figures.of_title(item, None) | {"key": keys[item]}
                self._header["keys"] += 1
                self._header["items"] += 1
                self.created["items"].append(item)
            if item in titles:
                row |= figures.of_title(item, titles[item])
            if item in tags:
                row |= figures.of_tags(tags[item])
            if item in years:
                row["year"] = years[item]
            if item in links:
                row["links"] = list(links[item]) or None
            if row:
                rows.append(row | {"id": item} | ({"live": True} if live else {}))
        for some in batches.cut(rows, batches.size):
            self.run("write/put_items", rows=some)
        return keys

    def ratings_of(self, user: str) -> dict[int, float]:
        """By item key, for a user whom `need_users` has checked."""
        packed = np.frombuffer(self._users[user]["profile"], profiles.RATING)
        return dict(zip(packed["key"].tolist(), packed["value"].tolist(), strict=True))

    def give(self, rating: Rating) -> float | None:
        """Returns the old value. It is stored when the transaction ends, with all others."""
        self._check_scale([rating])
        if rating[:2] in self._waiting:
            self._store_waiting()
        self._waiting[rating[:2]] = rating
        return self.ratings_of(rating.user).get(rating.key)

    def _store_waiting(self) -> None:
        waiting, self._waiting = self._waiting, {}
        self.set_ratings(list(waiting.values()))

    def set_ratings(self, ratings: Sequence[Rating]) -> None:
        """Give or remove these ratings, each of a different pair.

        A stored edge is changed in place, and the item is no longer merely seen.
        """
        if not ratings:
            return
        self._check_scale(ratings)
        users = {user: at for at, user in enumerate(dict.fromkeys(one.user for one in ratings))}
        self.need_users(users)
        reviews = {(one.user, one.key): one.review for one in ratings if one.review}
        for some in batches.cut(ratings, lambda one: len(one.review or "")):
            rows = [(*one[:-1], one.live or None) for one in some]
            for user, key, review in self.run("write/ratings", rows=rows)[0][0]:
                reviews[user, key] = review
        read = self._infer(reviews)
        value = np.array([one.value for one in ratings], np.float64)
        given = Rated(
            np.array([users[one.user] for one in ratings]),
            np.array([one.key for one in ratings]),
            value,
            minutes(np.array([NO_TIME if one.at is None else one.at for one in ratings])),
            np.array([read.get((one.user, one.key), one.value) for one in ratings], np.float64),
        )
        before = Rated.unpack([self._users[user] for user in users])
        replaced = np.isin(before.pairs, given.pairs)
        parts: list[Any] = [before.take(~replaced), given.take(~np.isnan(value))]
        after = Rated._make(np.concatenate(both) for both in zip(*parts, strict=True))
        self._store_figures(list(users), before, after.sorted())

    def _check_scale(self, ratings: Sequence[Rating]) -> None:
        scale = self.graph.summary.scale
        values = [rating.value for rating in ratings if rating.value is not None]
        if outside := [value for value in values if not scale.low <= value <= scale.high]:
            low, high = min(scale.low, *outside), max(scale.high, *outside)
            raise InputError(
                f"The rating {outside[0]:g} is outside the scale, {scale}. "
                f"If the scale is too narrow, run refresh `scale=({low:g}, {high:g})`."
            )

    def _infer[K](self, reviews: dict[K, str]) -> dict[K, float]:
        """The rating that each review reads as, where the dictionary can tell."""
        if not (reviews and self.graph.header.learned):
            return {}
        dictionary = self._dictionary(self.graph)
        ratings = dictionary.ratings(dictionary.vocabulary.batches(list(reviews.values())))
        both = zip(reviews, ratings.tolist(), strict=True)
        return {pair: rating for pair, rating in both if not math.isnan(rating)}

    def _store_figures(self, users: list[str], before: Rated, after: Rated) -> None:
        nodes = zip(users, figures.of_users(after, len(users)), strict=True)
        self.put_users(node | {"id": user} for user, node in nodes)
        # Numbering only the items at hand keeps a write's cost apart from the catalog's size.
        keys = np.union1d(before.key, after.key)
        old, new = (
            figures.of_items(
                one._replace(key=keys.searchsorted(one.key)), self.graph.summary.scale, len(keys)
            )
            for one in (before, after)
        )
        changes = [new[name] - old[name] for name in new]
        moved = np.any(changes, axis=0)
        rows = zip(*(column[moved].tolist() for column in (keys, *changes)), strict=True)
        for some in batches.cut(rows):
            self.run("write/item_figures", rows=some, names=list(new))
        self._header["ratings"] += len(after.value) - len(before.value)
        self._header["total"] += float((new["total"] - old["total"]).sum())

    def set_edges(
        self, kind: str, edges: Iterable[tuple[str, str, Properties | None]]
    ) -> dict[Pair, Properties]:
        """Make or change edges of one of the `EDGES` types, or with None remove them.

        Both ends must exist. Returns the properties of those that were there.
        """
        before: dict[Pair, Properties] = {}
        for some in batches.cut(edges):
            [[rows]] = self.run("write/edges", type=kind, end=EDGES[kind], rows=some)
            before |= {(user, other): properties for user, other, properties in rows}
        return before

    def set_trust(
        self, edges: Sequence[tuple[str, str, float | None]], live: bool = True
    ) -> list[float]:
        """Give, or with a weight of None remove, these edges. Returns the weights they replace."""
        mark = {"live": True} if live else {}
        rows = [(a, b, None if one is None else {"weight": one} | mark) for a, b, one in edges]
        before = self.set_edges("TRUSTS", rows)
        linked = dict.fromkeys(user for *pair, one in edges if one is not None for user in pair)
        for some in batches.cut(linked):
            self.run("write/put_users", rows=[{"id": user, "lot": lot(user)} for user in some])
        self._header["trust"] += sum(weight is not None for *_, weight in edges) - len(before)
        return [edge["weight"] for edge in before.values()]

    def add_members(self, groups: Mapping[str, Sequence[str]]) -> None:
        """It creates the groups that are new."""
        for some in batches.cut(groups):
            self.run("write/put_groups", rows=[{"id": name} for name in some])
        self.set_edges("MEMBER_OF", ((user, name, {}) for name in groups for user in groups[name]))

    def delete_user(self, user: str) -> tuple[int, int]:
        """Returns how many ratings and trust edges went with them."""
        before = Rated.unpack([self._users[user]])
        self._store_figures([user], before, figures.NOTHING)
        [[trust]] = self.run("write/delete_users", users=[user])
        del self._users[user]
        self._set_forgotten(self.forgotten.adding(user))
        self._header["trust"] -= trust
        self._removed("users")
        return len(before.value), trust

    def delete_item(self, key: int) -> int:
        """Returns how many ratings went with it."""
        [[raters]] = self.run("write/raters", key=key)
        self.set_ratings([Rating(user, key, None) for user in raters])
        self.run("write/delete_items", keys=[key])
        self._removed("items")
        return len(raters)

    def _removed(self, kind: str) -> None:
        """Nothing is left to say who went, so copies in memory must be read anew."""
        self._header[kind] -= 1
        self._header["rebuilt"] = self.revision
