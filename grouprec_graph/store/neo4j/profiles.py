"""A user's ratings, packed into one property beside the edges.

`profile` is 12 bytes a rating, sorted by item key: the key as a little-endian uint32, then the
value as a float64. `inferred`, on users with reviews, is one float64 for each of those ratings.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from grouprec_graph.core.arrays import Floats, Ints, offsets
from grouprec_graph.core.graph import People
from grouprec_graph.store.neo4j.errors import StaleError

RATING = np.dtype([("key", "<u4"), ("value", "<f8")])
INFERRED = np.dtype("<f8")


def pack(keys: Ints | Sequence[int], values: Floats | Sequence[float]) -> bytes:
    packed = np.empty(len(keys), RATING)
    packed["key"], packed["value"] = keys, values
    return packed.tobytes()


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


def properties(keys: Sequence[int], values: Floats, read: Floats) -> dict[str, Any]:
    """What a user's node holds about these ratings, whose keys ascend."""
    return {
        "ratings": len(keys),
        "mean": float(values.mean()) if len(keys) else None,
        "profile": pack(keys, values),
        "inferred": None if (read == values).all() else read.astype(INFERRED).tobytes(),
    }
