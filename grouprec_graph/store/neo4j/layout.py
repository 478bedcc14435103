"""The nodes and edges that some contents come to. `docs/graph.md` describes them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from grouprec_graph.core.arrays import Floats
from grouprec_graph.core.contents import FORMAT, Contents, Pair
from grouprec_graph.core.graph import lot
from grouprec_graph.core.progress import Progress
from grouprec_graph.core.tables import NO_MINUTE, minutes
from grouprec_graph.store.neo4j import figures
from grouprec_graph.store.neo4j.figures import Properties

# The edges, beside RATED and ATTENDED, that start at a user, and the label at which each type ends.
EDGES = {
    "TRUSTS": "RecUser",
    "ASKED": "RecUser",
    "SEEN": "RecItem",
    "AVOIDS": "RecItem",
    "MEMBER_OF": "RecGroup",
    "INVITED_TO": "RecGroup",
}
# The properties that are ours. Any other is the operator's.
USER = ["id", "token", "avoidedTags", "live", "lot", *figures.UNRATED_USER]
ITEM = ["id", "key", "year", "links", "live"]
ITEM += [*figures.of_title("", None), *figures.of_tags(()), *figures.UNRATED_ITEM]


def edges_of(contents: Contents) -> dict[str, dict[Pair, Properties]]:
    """Each type of `EDGES`, by the ids of its ends."""

    def bare(targets: Mapping[str, Sequence[str]]) -> dict[Pair, Properties]:
        return {(user, other): {} for user, others in targets.items() for other in others}

    tables, live = contents.tables, contents.live.trust
    return {
        "TRUSTS": {
            pair: {"weight": weight, "live": pair in live or None}
            for pair, weight in tables.trust.by_ids(tables.users).items()
        },
        "ASKED": {pair: {"weight": weight} for pair, weight in contents.requests.items()},
        "SEEN": bare(tables.seen),
        "AVOIDS": bare(tables.avoided_items),
        "MEMBER_OF": {(user, group): {} for group, user in bare(tables.groups)},
        "INVITED_TO": bare(contents.invitations),
    }


class Layout:
    """`inferred` has each rating as read from its review, or NaN.

    Items keep the `keys` that they have, and the others get keys from `next_key` up.
    """

    def __init__(
        self,
        contents: Contents,
        inferred: Floats | None = None,
        keys: Mapping[str, int] | None = None,
        next_key: int = 0,
    ) -> None:
        self.contents, self.tables, self.inferred = contents, contents.tables, inferred
        self.keys = np.array([(keys or {}).get(item, -1) for item in self.tables.items], np.int64)
        new = np.flatnonzero(self.keys < 0)
        self.keys[new] = next_key + np.arange(len(new))
        self._key_count = next_key + len(new)

    @cached_property
    def _rated(self) -> figures.Rated:
        ratings, read = self.tables.ratings, self.inferred
        return figures.Rated(
            ratings.user,
            self.keys[ratings.item],
            ratings.value,
            np.full(len(ratings), NO_MINUTE, np.int32)
            if ratings.time is None
            else minutes(ratings.time),
            ratings.value if read is None else np.where(np.isnan(read), ratings.value, read),
        ).sorted()

    def users(self) -> Iterator[Properties]:
        tables, contents = self.tables, self.contents
        linked = {*tables.trust.truster.tolist(), *tables.trust.trustee.tolist()}
        derived = figures.of_users(self._rated, len(tables.users))
        for at, (user, node) in enumerate(zip(tables.users, derived, strict=True)):
            node |= {
                "id": user,
                "token": contents.tokens.get(user),
                "avoidedTags": list(tables.avoided_tags.get(user, ())) or None,
                "live": user in contents.live.users or None,
            }
            yield node | {"lot": lot(user)} if at in linked else node

    def items(self) -> Iterator[Properties]:
        tables = self.tables
        sums = figures.of_items(self._rated, tables.scale, self._key_count)
        columns = {name: column[self.keys].tolist() for name, column in sums.items()}
        for at, (item, key) in enumerate(zip(tables.items, self.keys.tolist(), strict=True)):
            yield {
                "id": item,
                "key": key,
                "year": tables.years.get(item),
                "links": list(tables.links.get(item, ())) or None,
                "live": item in self.contents.live.items or None,
                **figures.of_title(item, tables.titles.get(item)),
                **figures.of_tags(tables.tags.get(item, ())),
                **{name: column[at] for name, column in columns.items()},
            }

    @property
    def header(self) -> Properties:
        tables = self.tables
        return {
            "format": FORMAT,
            "low": tables.scale.low,
            "high": tables.scale.high,
            **{name: len(getattr(tables, name)) for name in ("users", "items", "ratings", "trust")},
            "total": float(tables.ratings.value.sum()),
            "keys": self._key_count,
            "learned": self.contents.dictionary is not None,
        }

    @property
    def marker(self) -> Properties:
        """What the `RecGeneration` node holds."""
        return {
            "format": FORMAT,
            "dictionary": self.contents.dictionary,
            "forgotten": sorted(self.contents.forgotten.hashes) or None,
            "source": self.contents.source,
        }


def with_text(contents: Contents, progress: Progress, learn: bool) -> tuple[Contents, Any]:
    """The contents and their inferred ratings. With `learn`, the dictionary is made anew."""
    tables = contents.tables
    if not (tables.ratings.review if learn else contents.dictionary):
        return replace(contents, dictionary=None), None
    from grouprec_graph import reviews

    if not learn:
        return contents, reviews.Dictionary.from_bytes(contents.dictionary or b"").infer_all(tables)
    dictionary, inferred = reviews.learn_and_infer(tables, progress)
    return replace(contents, dictionary=dictionary.to_bytes() if dictionary else None), inferred
