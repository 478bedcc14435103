"""How slow work reports to whoever is watching. The library is silent; the command draws bars."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Progress:
    """Reports nothing. Subclass it to show notes and bars."""

    def note(self, text: str) -> None:
        """Tell the user one line."""

    @contextmanager
    def task(self, label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        """A stretch of work. Call the yielded function with each amount that is done."""
        yield lambda done: None


SILENT = Progress()
