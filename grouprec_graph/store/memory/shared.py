"""A value that many threads read while one changes it."""

import pickle
import threading
from collections.abc import Callable
from dataclasses import dataclass

PATIENCE = 0.1  # seconds that a change waits for the readers, before it goes to a clone


@dataclass
class _Version[V]:
    value: V
    readers: int = 0


class Shared[V]:
    """Readers run side by side and never see half a change. A slow one holds up nobody.

    >>> shared = Shared([1])
    >>> shared.read(lambda old: (shared.change(lambda new: new.append(2)), old))
    (None, [1])
    >>> shared.read(list)
    [1, 2]
    """

    def __init__(self, value: V) -> None:
        self._current = _Version(value)
        self._gate, self._left = threading.Lock(), threading.Condition()

    def read[T](self, question: Callable[[V], T]) -> T:
        with self._gate, self._left:
            version = self._current
            version.readers += 1
        try:
            return question(version.value)
        finally:
            with self._left:
                version.readers -= 1
                self._left.notify()

    def change(self, edit: Callable[[V], object]) -> None:
        with self._gate:
            with self._left:
                unused = self._left.wait_for(lambda: not self._current.readers, PATIENCE)
            if not unused:
                self._current = _Version(_clone(self._current.value))
            edit(self._current.value)


def _clone[V](value: V) -> V:
    """Far quicker than `deepcopy` on many small objects, and each array is copied only once."""
    buffers: list[pickle.PickleBuffer] = []
    packed = pickle.dumps(value, 5, buffer_callback=buffers.append)
    clone: V = pickle.loads(packed, buffers=[bytearray(one.raw()) for one in buffers])
    return clone
