"""How much the service takes on at once. Past that it refuses, so its memory stays flat."""

from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from grouprec_graph.core.errors import GroupRecError


class Capacity:
    """Places for so many requests, for each key. It belongs to the event loop's thread."""

    def __init__(self, places: int, what: str, error: type[GroupRecError]) -> None:
        self._places, self._what, self._error = places, what, error
        self._taken: Counter[Hashable] = Counter()

    @contextmanager
    def place(self, key: Hashable = None) -> Iterator[None]:
        if self._taken[key] >= self._places:
            raise self._error(
                f"There are {self._places} {self._what} under way already. Try again shortly."
            )
        self._taken[key] += 1
        try:
            yield
        finally:
            self._taken[key] -= 1
            if not self._taken[key]:
                del self._taken[key]
