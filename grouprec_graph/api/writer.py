"""The library's writes: the half of `Recommender` that needs a stored dataset."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Self

from grouprec_graph.core import limits, options
from grouprec_graph.core.errors import InputError
from grouprec_graph.core.ids import clean_id
from grouprec_graph.core.progress import Progress
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import Tables
from grouprec_graph.results import Change

if TYPE_CHECKING:
    from grouprec_graph.store.neo4j.dataset import Dataset

Id = str | int


def _text(what: str, given: str | None, limit: int) -> str | None:
    if given is None:
        return None
    if not isinstance(given, str) or given.encode(errors="replace").decode() != given:
        raise InputError(f"A {what} must be valid Unicode text.")
    limits.check(f"characters in a {what}", len(given), limit)
    return given.strip() or None


def _members(given: Iterable[Id]) -> list[str]:
    if not (users := options.members(given)):
        raise InputError("Name at least one member.")
    return users


class Writer:
    """Each write is one transaction, and counts in the very next answer, in any process.

    A write creates a user or an item only with `new=True`, so that a typo never becomes data.
    """

    def __init__(self, stored: Dataset | None, progress: Progress) -> None:
        self._stored, self._progress = stored, progress
        self._close: Callable[[], None] = lambda: None

    @property
    def dataset(self) -> str | None:
        """The stored dataset's name, or None for files and frames."""
        return self._stored.name if self._stored else None

    @property
    def server(self) -> str | None:
        return self._stored.connection.server if self._stored else None

    def close(self) -> None:
        """Close the connection that `connect` opened."""
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def _writable(self) -> Dataset:
        if self._stored is None:
            raise InputError("Data from files or frames is read-only. Load it into Neo4j to write.")
        return self._stored

    def rate(
        self, user: Id, item: Id, value: float, *, review: str | None = None, new: bool = False
    ) -> Change:
        """Give a rating, in place of any earlier rating and review of that item by that user."""
        value = options.finite("A rating", value)
        review = _text("review", review, limits.REVIEW_CHARACTERS)
        return self._writable.write("rate", clean_id(user), options.name(item), value, review, new)

    def unrate(self, user: Id, item: Id) -> Change:
        return self._writable.write("unrate", clean_id(user), options.name(item))

    def trust(self, truster: Id, trustee: Id, weight: float = 1.0, *, new: bool = False) -> Change:
        weight = options.finite("A trust weight", weight)
        return self._writable.write("trust", clean_id(truster), clean_id(trustee), weight, new)

    def untrust(self, truster: Id, trustee: Id) -> Change:
        return self._writable.write("untrust", clean_id(truster), clean_id(trustee))

    def forget(self, user: Id) -> Change:
        """Erase a user and all that was derived from them, the review dictionary included."""
        return self._writable.forget(clean_id(user), self._progress)

    def add_item(
        self, item: Id, title: str | None = None, tags: Iterable[str] = (), *, replace: bool = False
    ) -> Change:
        """Add an item. With `replace`, set the title or tags of one that exists."""
        facts = _text("title", title, limits.TITLE_CHARACTERS), options.names("tags", tags)
        limits.check("characters in the tags", len("|".join(facts[1])), limits.TITLE_CHARACTERS)
        return self._writable.write("add_item", clean_id(item), *facts, replace)

    def remove_item(self, item: Id) -> Change:
        """Remove the item with this id, its ratings and the evenings on which it was chosen."""
        return self._writable.write("remove_item", options.name(item))

    def create_group(self, name: Id, members: Iterable[Id], *, new: bool = False) -> Change:
        return self._writable.write("create_group", clean_id(name), _members(members), new)

    def add_members(self, name: Id, members: Iterable[Id], *, new: bool = False) -> Change:
        return self._writable.write("add_members", clean_id(name), _members(members), new)

    def remove_members(self, name: Id, members: Iterable[Id]) -> Change:
        return self._writable.write("remove_members", clean_id(name), _members(members))

    def delete_group(self, name: Id) -> Change:
        return self._writable.write("delete_group", clean_id(name))

    def unchoose(self, group: Id, item: Id) -> Change:
        """Take back a group's pick, and that evening's effect on whose turn it is."""
        return self._writable.write("unchoose", clean_id(group), options.name(item))

    def append(self, tables: Tables) -> Change:
        """Add what one of the `readers` returned, in one transaction. New ids are created."""
        return self._writable.append(Tables.given(tables), self._progress)

    def refresh(self, *, scale: tuple[float, float] | None = None) -> Change:
        """Learn the review dictionary anew and rebuild every figure, on a new scale if given."""
        return self._writable.refresh(Scale(*scale) if scale else None, self._progress)

    def export(self, folder: str | os.PathLike[str]) -> None:
        """Write everything to a new or empty folder, for `Database.restore`."""
        from grouprec_graph.store import exports

        stored, target = self._writable, Path(folder).expanduser()
        exports.check_target(target)
        with self._progress.task("Exporting"):
            exports.write(stored.contents(text=True), stored.name, target)
