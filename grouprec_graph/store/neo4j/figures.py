"""Everything on a user's or an item's node that is derived, and the one place that derives it.

Loads, writes, `refresh`, `verify` and the migration all call these functions, and store whatever
properties they return. None is a property that is absent.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grouprec_graph.core.arrays import Floats, Ints, offsets, totals
from grouprec_graph.core.graph import approval
from grouprec_graph.core.matching import fold, year_in
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.series import part_of
from grouprec_graph.core.tables import NO_MINUTE
from grouprec_graph.store.neo4j import profiles

type Properties = dict[str, Any]
PACKED = "profile", "times", "inferred"  # the properties that `Rated.unpack` reads


class Rated(NamedTuple):
    """All the ratings of some users, sorted by user and then by item key."""

    user: Ints  # numbered from 0
    key: Ints
    value: Floats
    minute: NDArray[np.int32]  # since 1970, or NO_MINUTE
    inferred: Floats  # the rating as read from its review, else as given

    @classmethod
    def unpack(cls, users: Sequence[Mapping[str, Any]]) -> Rated:
        """The inverse of `of_users`."""
        packed = np.frombuffer(b"".join(user["profile"] for user in users), profiles.RATING)
        counts = [len(user["profile"]) // profiles.RATING.itemsize for user in users]
        minute = [profiles.minutes(user["profile"], user["times"]) for user in users]
        inferred = [profiles.inferred(user["profile"], user["inferred"]) for user in users]
        return cls(
            np.repeat(np.arange(len(users)), counts),
            packed["key"].astype(np.int64),
            packed["value"].astype(np.float64),
            np.concatenate([np.empty(0, np.int32), *minute]),
            np.concatenate([np.empty(0), *inferred]),
        )

    @property
    def pairs(self) -> NDArray[np.int64]:
        """One number for each user and key, in their order."""
        return (self.user.astype(np.int64) << 32) + self.key

    def take(self, rows: NDArray[Any]) -> Rated:
        return Rated._make(column[rows] for column in self)

    def sorted(self) -> Rated:
        pairs = self.pairs
        return self if (pairs[1:] > pairs[:-1]).all() else self.take(pairs.argsort(kind="stable"))


def of_users(rated: Rated, users: int) -> Iterator[Properties]:
    """What each user's node holds about their ratings."""
    counts = np.bincount(rated.user, minlength=users)
    sums = totals(rated.user, rated.value, users).tolist()
    reviewed = totals(rated.user, rated.inferred != rated.value, users).tolist()
    latest = np.full(users, NO_MINUTE, np.int32)
    np.maximum.at(latest, rated.user, rated.minute)
    packed = profiles.pack(rated.key, rated.value)
    minute = rated.minute.astype(profiles.MINUTE, copy=False)
    inferred = rated.inferred.astype(profiles.INFERRED, copy=False)
    runs = pairwise(offsets(counts).tolist())
    for (start, stop), total, read, last in zip(runs, sums, reviewed, latest.tolist(), strict=True):
        timed = last != NO_MINUTE
        yield {
            "ratings": stop - start,
            "mean": total / (stop - start) if stop > start else None,
            "profile": packed[start:stop].tobytes(),
            "times": minute[start:stop].tobytes() if timed else None,
            "latest": last if timed else None,
            "inferred": inferred[start:stop].tobytes() if read else None,
        }


def of_items(rated: Rated, scale: Scale, keys: int) -> dict[str, NDArray[Any]]:
    """What these users add to each item's figures, by key.

    Every figure must be a sum over users, whose terms may draw on all of one user's ratings: a
    write adds what its users give afterward, less what they gave before.
    """
    return {
        "raters": np.bincount(rated.key, minlength=keys),
        "total": totals(rated.key, rated.value, keys),
        "approval": totals(rated.key, approval(rated.value, scale), keys).astype(np.int64),
    }


def of_title(item: str, title: str | None) -> Properties:
    derived = {"folded": fold(title or item), "series": title and part_of(title).series}
    return {"title": title, "titleYear": year_in(title or item)} | derived


def of_tags(tags: Sequence[str]) -> Properties:
    return {"tags": list(tags) or None, "foldedTags": [tag.casefold() for tag in tags] or None}


NOTHING = Rated.unpack([])
UNRATED_USER = next(of_users(NOTHING, 1))
UNRATED_ITEM = {name: sums.item() for name, sums in of_items(NOTHING, Scale(0, 1), 1).items()}
