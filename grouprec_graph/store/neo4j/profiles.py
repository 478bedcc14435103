"""A user's ratings, packed into one property beside the edges.

`profile` is 12 bytes a rating, sorted by item key: the key as a little-endian uint32, then the
value as a float64. For each of those ratings, `times` has an int32 of minutes since 1970, on users
with any time, and `inferred` a float64, on users with reviews.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from grouprec_graph.core.arrays import Floats, Ints, offsets
from grouprec_graph.core.graph import People
from grouprec_graph.core.tables import NO_MINUTE
from grouprec_graph.store.neo4j.errors import StaleError

RATING = np.dtype([("key", "<u4"), ("value", "<f8")])
MINUTE = np.dtype("<i4")
INFERRED = np.dtype("<f8")


def pack(keys: Ints, values: Floats) -> NDArray[np.void]:
    packed = np.empty(len(keys), RATING)
    packed["key"], packed["value"] = keys, values
    return packed


def unpack(ids: Sequence[str], profiles: Sequence[bytes], keys: int) -> People:
    """One row for each id and its profile. Compiled loops rely on every key being below `keys`."""
    packed = np.frombuffer(b"".join(profiles), RATING)
    item, value = packed["key"].astype(np.uint32), packed["value"].astype(np.float64)
    if len(ids) != len(profiles) or (len(item) and item.max() >= keys):
        raise StaleError
    bounds = offsets(np.fromiter(map(len, profiles), np.int64, len(ids)) // RATING.itemsize)
    last_row = dict(zip(ids, range(len(ids)), strict=True))
    key = np.fromiter(map(last_row.__getitem__, ids), np.int64, len(ids))
    return People(ids, key, bounds[:-1], bounds[1:], item, value)


def inferred(profile: bytes, stored: bytes | None) -> Floats:
    """A user's ratings as read from their reviews. A rating with none is its own."""
    values = np.frombuffer(stored, INFERRED) if stored else np.frombuffer(profile, RATING)["value"]
    return values.astype(np.float64)


def minutes(profile: bytes, stored: bytes | None) -> NDArray[np.int32]:
    """When a user gave each rating, or NO_MINUTE."""
    if stored:
        return np.frombuffer(stored, MINUTE)
    return np.full(len(profile) // RATING.itemsize, NO_MINUTE, np.int32)
