"""One write to a dataset: a transaction under its lock, which keeps every stored figure right."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from grouprec_graph.core.errors import InputError, NotFoundError, not_found
from grouprec_graph.core.graph import approval, lot
from grouprec_graph.core.titles import fold
from grouprec_graph.store.neo4j import profiles
from grouprec_graph.store.neo4j.connection import Run
from grouprec_graph.store.neo4j.generation import folded_tags
from grouprec_graph.store.neo4j.graph import Neo4jGraph
from grouprec_graph.store.neo4j.header import Header

if TYPE_CHECKING:
    from grouprec_graph.reviews import Dictionary

T = TypeVar("T")
ROWS = 5_000  # for one statement, so that the server never holds a whole append's parameters


def parts[T](rows: Sequence[T]) -> Iterator[Sequence[T]]:
    return (rows[start : start + ROWS] for start in range(0, len(rows), ROWS))


class Rating(NamedTuple):
    user: str
    key: int
    value: float | None  # None removes the rating
    at: int | None = None
    review: str | None = None


class Edit:
    def __init__(self, run: Run, name: str, dictionary: Callable[[Neo4jGraph], Dictionary]) -> None:
        header = Header.read(run, name, lock=True)
        self.graph, self.revision = Neo4jGraph(run, header), header.revision + 1
        self.run: Run = partial(self.graph.run, revision=self.revision)
        self._header = asdict(header) | {"revision": self.revision}
        self._users: dict[str, tuple[bytes, bytes | None]] = {}
        self._dictionary = dictionary
        self.created: dict[str, list[str]] = {"users": [], "items": []}

    def finish(self) -> None:
        self.run("write/header", dataset=self._header["name"], header=self._header)

    def _read_users(self, users: Iterable[str]) -> list[str]:
        """Read these users' ratings, and return those who do not exist."""
        unread = [user for user in dict.fromkeys(users) if user not in self._users]
        for part in parts(unread):
            for user, profile, inferred in self.run("users", users=part)[0][0]:
                self._users[user] = profile, inferred
        return [user for user in unread if user not in self._users]

    def need_users(self, users: Iterable[str], new: bool | None = None) -> None:
        """Check that these users exist, or with `new` create them. None: the write has no --new."""
        if not (missing := self._read_users(users)):
            return
        if not new:
            error = not_found(
                "user", missing[0], self.graph.names("user"), self.graph.summary.where
            )
            raise error if new is None else NotFoundError(f"{error} Use --new to add a new user.")
        for part in parts(missing):
            self.run("write/add_users", users=part, empty=b"")
        self._users |= dict.fromkeys(missing, (b"", None))
        self._header["users"] += len(missing)
        self.created["users"] += missing

    def put_items(
        self, ids: Sequence[str], titles: Mapping[str, str], tags: Mapping[str, Sequence[str]]
    ) -> dict[str, int]:
        """Add the items that are new, set the given titles and tags, and return all the keys."""
        keys, rows = self.graph.keys(ids), []
        for item in ids:
            row: dict[str, Any] = {}
            if item not in keys:
                keys[item] = self._header["keys"]
                row |= {"key": keys[item], "folded": fold(item)}
                self._header["keys"] += 1
                self._header["items"] += 1
                self.created["items"].append(item)
            if item in titles:
                row |= {"title": titles[item], "folded": fold(titles[item])}
            if item in tags:
                row |= {"tags": list(tags[item]) or None, "foldedTags": folded_tags(tags[item])}
            if row:
                rows.append(row | {"id": item})
        for part in parts(rows):
            self.run("write/put_items", items=part)
        return keys

    def ratings_of(self, user: str) -> dict[int, tuple[float, float]]:
        """By item key: the rating, and the rating as read from its review."""
        profile, inferred = self._users[user]
        packed = np.frombuffer(profile, profiles.RATING)
        both = zip(
            packed["value"].tolist(), profiles.inferred(profile, inferred).tolist(), strict=True
        )
        return dict(zip(packed["key"].tolist(), both, strict=True))

    def set_ratings(self, ratings: Sequence[Rating]) -> list[float | None]:
        """Give or remove these ratings, each of a different pair. Returns the old values."""
        self._check_scale([rating.value for rating in ratings if rating.value is not None])
        return [value for part in parts(ratings) for value in self._set_ratings(part)]

    def _set_ratings(self, ratings: Sequence[Rating]) -> list[float | None]:
        users = {user: at for at, user in enumerate({rating.user for rating in ratings})}
        items = {key: at for at, key in enumerate({rating.key for rating in ratings})}
        self._read_users(users)
        held = {user: self.ratings_of(user) for user in users}
        inferred = self._infer([rating.review for rating in ratings if rating.review])
        before, removed, added = [], [], []
        for user, key, value, at, review in ratings:
            before.append(held[user].pop(key, (None, None))[0])
            if before[-1] is not None:
                removed.append((users[user], items[key]))
            if value is not None:
                read = inferred.get(review or "")
                held[user][key] = value, value if read is None else read
                added.append((users[user], items[key], value, at, review, read))
        changes = np.zeros((len(items), 3))
        each = self._figures([rating.value for rating in ratings]) - self._figures(before)
        np.add.at(changes, [items[rating.key] for rating in ratings], each)
        self.run(
            "write/ratings",
            users=list(users),
            items=list(items),
            changes=[(int(raters), total, int(more)) for raters, total, more in changes.tolist()],
            removed=removed,
            added=added,
        )
        self._store_profiles(held)
        self._header["ratings"] += len(added) - len(removed)
        self._header["total"] += float(changes[:, 1].sum())
        return before

    def _check_scale(self, values: list[float]) -> None:
        scale = self.graph.summary.scale
        if outside := [value for value in values if not scale.low <= value <= scale.high]:
            low, high = min(scale.low, *outside), max(scale.high, *outside)
            raise InputError(
                f"The rating {outside[0]:g} is outside the scale, {scale}. "
                f"If the scale is too narrow, run: grouprec-graph refresh --scale {low:g} {high:g}"
            )

    def _infer(self, reviews: list[str]) -> dict[str, float]:
        """The rating that each review reads as, where the dictionary can tell."""
        if not (reviews and self.graph.header.learned):
            return {}
        dictionary = self._dictionary(self.graph)
        ratings = dictionary.ratings(dictionary.vocabulary.batches(reviews)).tolist()
        both = zip(reviews, ratings, strict=True)
        return {review: rating for review, rating in both if not math.isnan(rating)}

    def _figures(self, values: list[float | None]) -> Any:
        """What each rating adds to its item's raters, total and approval."""
        rated = np.array([value is not None for value in values])
        known = np.array([value or 0.0 for value in values])
        return (np.array([rated, known, approval(known, self.graph.summary.scale)]) * rated).T

    def _store_profiles(self, held: dict[str, dict[int, tuple[float, float]]]) -> None:
        rows = []
        for user, ratings in held.items():
            keys = sorted(ratings)
            values, read = np.array([ratings[key] for key in keys]).reshape(-1, 2).T
            node = profiles.properties(keys, values, read)
            self._users[user] = node["profile"], node["inferred"]
            rows.append(node | {"id": user})
        self.run("write/profiles", users=rows)

    def set_trust(self, edges: Sequence[tuple[str, str, float | None]]) -> list[float]:
        """Give, or with a weight of None remove, these edges. Returns the weights they replace."""
        rows = [
            {"truster": truster, "trustee": trustee, "weight": weight}
            | {"trusterLot": lot(truster), "trusteeLot": lot(trustee)}
            for truster, trustee, weight in edges
        ]
        before: list[float] = []
        for part in parts(rows):
            before += self.run("write/trust", edges=part)[0][0]
        self._header["trust"] += sum(weight is not None for *_, weight in edges) - len(before)
        return before

    def delete_user(self, user: str) -> tuple[int, int]:
        """Returns how many ratings and trust edges went with them."""
        ratings = self.set_ratings([Rating(user, key, None) for key in self.ratings_of(user)])
        [[trust]] = self.run("write/delete_user", user=user)
        self._header["trust"] -= trust
        self._removed("users")
        return len(ratings), trust

    def delete_item(self, key: int) -> int:
        """Returns how many ratings went with it."""
        [[raters]] = self.run("write/raters", key=key)
        self.set_ratings([Rating(user, key, None) for user in raters])
        self.run("write/delete_item", key=key)
        self._removed("items")
        return len(raters)

    def _removed(self, kind: str) -> None:
        """Nothing is left to say who went, so copies in memory must be read anew."""
        self._header[kind] -= 1
        self._header["rebuilt"] = self.revision
