"""Numbers ids as they stream past, and picks one row for each pair of them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from grouprec_graph.readers.batches import take, to_numpy

Codes = NDArray[np.int32]


class Numbering:
    """Gives each id its position among all the ids, sorted as text.

    The arrays that `add` returns are rewritten in place, and are right once `finish` has run.
    Batches are merged only when they outweigh the known ids, which keeps the time linear.
    """

    def __init__(self) -> None:
        self._known = pa.nulls(0, pa.string())
        self._merged: list[Codes] = []
        self._waiting: list[tuple[pa.Array, Codes]] = []
        self._waiting_ids = 0

    def add(self, ids: pa.Array) -> Codes:
        encoded = ids.dictionary_encode()
        codes = to_numpy(encoded.indices, np.int32).copy()
        self._waiting.append((encoded.dictionary, codes))
        self._waiting_ids += len(encoded.dictionary)
        if self._waiting_ids > max(4 * len(self._known), 2**18):
            self._merge()
        return codes

    def known(self) -> set[str]:
        self._merge()
        return set(self._known.to_pylist())

    def finish(self) -> list[str]:
        self._merge()
        # The order of UTF-8 bytes is the order of code points, as in Python.
        order = to_numpy(pc.sort_indices(self._known), np.int64)
        position = np.empty(len(order), np.int32)
        position[order] = np.arange(len(order))
        while self._merged:
            codes = self._merged.pop()
            codes[:] = position[codes]
        ids: list[str] = take(self._known, order).to_pylist()
        return ids

    def _merge(self) -> None:
        # Codes follow first appearance, so the known ids keep theirs.
        every = pa.concat_arrays([self._known, *(ids for ids, _ in self._waiting)])
        encoded = every.dictionary_encode()
        merged, start = to_numpy(encoded.indices, np.int32), len(self._known)
        for ids, codes in self._waiting:
            codes[:] = merged[start:][codes]
            self._merged.append(codes)
            start += len(ids)
        self._known, self._waiting, self._waiting_ids = encoded.dictionary, [], 0


def latest_of_each_pair(
    first: Codes, second: Codes, time: NDArray[np.int64] | None
) -> NDArray[np.intp]:
    """For each pair, in sorted order, its row with the latest time, else its last row.

    >>> latest_of_each_pair(np.array([1, 0, 1, 1]), np.array([5, 5, 5, 5]), np.array([9, 1, 9, 2]))
    array([1, 2])
    """
    key = first.astype(np.int64)
    key <<= 32
    key |= second
    order = np.argsort(key)
    key.sort()
    last = np.ones(len(key), bool)
    last[:-1] = key[1:] != key[:-1]
    repeated = ~last
    repeated[1:] |= ~last[:-1]
    rows = order[repeated]
    order[repeated] = rows[np.lexsort((rows, rows if time is None else time[rows], key[repeated]))]
    del key
    return order[last] if len(rows) else order
