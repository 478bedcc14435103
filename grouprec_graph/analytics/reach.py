"""How far trust reaches: which items the outsiders whom a group trusts have rated."""

from dataclasses import dataclass
from typing import SupportsFloat

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from grouprec_graph.core.tables import Tables

_GROUPS_AT_ONCE = 200


@dataclass(frozen=True)
class Counts:
    """Numbers of items, one entry for each group."""

    rated: NDArray[np.int64]  # by a member
    rated_reached: NDArray[np.int64]  # by a member, and by a trusted outsider
    new_reached: NDArray[np.int64]  # by a trusted outsider, and by no member


class Reach:
    """Who rated what and who trusts whom, as sparse yes-or-no matrices. Weight 0 is no trust."""

    def __init__(self, tables: Tables) -> None:
        users, ratings, trust = len(tables.users), tables.ratings, tables.trust
        real = trust.weight > 0
        self.rated = _marks(ratings.user, ratings.item, (users, len(tables.items)))
        self.trusts = _marks(trust.truster[real], trust.trustee[real], (users, users))
        self.ratings_by_user = np.bincount(ratings.user, minlength=users)
        self.rated_items = int(np.count_nonzero(np.bincount(ratings.item)))

    def count(self, groups: NDArray[np.intp]) -> Counts:
        """Each row of `groups` holds one group's members."""
        counts = np.zeros((3, len(groups)), np.int64)
        for first in range(0, len(groups), _GROUPS_AT_ONCE):
            some = groups[first : first + _GROUPS_AT_ONCE]
            rows = np.repeat(np.arange(len(some)), some.shape[1])
            members = _marks(rows, some.ravel(), (len(some), self.trusts.shape[0]))
            outsiders = (members @ self.trusts) > members  # trusted, and not a member
            rated, reached = members @ self.rated, outsiders @ self.rated
            for total, items in zip(counts, (rated, rated * reached, reached), strict=True):
                total[first : first + len(some)] = np.diff(items.indptr)
        return Counts(rated=counts[0], rated_reached=counts[1], new_reached=counts[2] - counts[1])


def _marks(
    rows: NDArray[np.integer], columns: NDArray[np.integer], shape: tuple[int, int]
) -> csr_array:
    at = rows.astype(np.int32), columns.astype(np.int32)
    return csr_array((np.ones(len(rows), bool), at), shape=shape)


def share(part: SupportsFloat, whole: SupportsFloat) -> float | None:
    """part / whole, or None where there is no whole."""
    return float(part) / float(whole) if whole else None
