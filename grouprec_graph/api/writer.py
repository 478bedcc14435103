"""The library's writes: the half of `Recommender` that needs a stored dataset."""

import copy
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from grouprec_graph.api import inputs
from grouprec_graph.core import limits, options
from grouprec_graph.core.errors import InputError
from grouprec_graph.core.ids import clean_id
from grouprec_graph.core.progress import Progress
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import Tables
from grouprec_graph.results import Change, Verification
lazy from grouprec_graph.store import exports
lazy from grouprec_graph.store.neo4j import writes

if TYPE_CHECKING:
    from grouprec_graph.store.neo4j.dataset import Dataset

Id = str | int


def _avoided(tags: Iterable[str], items: Iterable[Id]) -> tuple[Sequence[str], Sequence[str]]:
    named = options.names("tags", tags), options.names("items", items)
    if not any(named):
        raise InputError("Name at least one tag or item.")
    return named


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
            raise InputError(
                "Data from files or frames is read-only, and has no accounts or evenings. "
                "Load it into Neo4j."
            )
        return self._stored

    def rate(
        self,
        user: Id,
        item: Id,
        value: float,
        *,
        review: str | None = None,
        at: inputs.Time | None = None,
        new: bool = False,
    ) -> Change:
        """Give a rating, timed now or `at`. An earlier review stays, unless `review` is given."""
        value = options.finite("A rating", value)
        review = inputs.text("review", review, limits.REVIEW_CHARACTERS)
        return self._writable.write(
            writes.rate, clean_id(user), options.name(item), value, review, inputs.moment(at), new
        )

    def rate_together[T](
        self, calls: Sequence[tuple[Id, Id, Callable[[Self], T]]]
    ) -> list[T | None]:
        """For the service: calls of `rate`, each after its user and item, in one transaction.

        None stands for a call that was not made. It has to go alone, and may then be refused.
        """

        def on_twin(call: Callable[[Self], T], stored: Dataset) -> T:
            twin = copy.copy(self)
            twin._stored = stored
            return call(twin)

        parts = {}
        for at, (user, item, call) in enumerate(calls):
            with suppress(InputError):
                parts[at] = clean_id(user), options.name(item), partial(on_twin, call)
        made = self._writable.rate_together(parts)
        return [made.get(at) for at in range(len(calls))]

    def unrate(self, user: Id, item: Id) -> Change:
        return self._writable.write(writes.unrate, clean_id(user), options.name(item))

    def write_ratings(self, rows: Iterable[Mapping[str, Any]], *, new: bool = False) -> Change:
        """Give and take back many ratings, all or none. Items go by their ids.

        A row has `user`, `item` and `rating`, which is None to take one back, and may have `at`
        and `review`. A row whose `at` is older than the stored rating is passed over.
        """
        return self._writable.write_ratings(inputs.rating_rows(rows), new)

    def seen(self, user: Id, item: Id) -> Change:
        """Say that a user has seen an item without rating it, so that it is not listed for them."""
        return self._writable.write(writes.seen, clean_id(user), options.name(item))

    def unseen(self, user: Id, item: Id) -> Change:
        return self._writable.write(writes.unseen, clean_id(user), options.name(item))

    def avoid(self, user: Id, *, tags: Iterable[str] = (), items: Iterable[Id] = ()) -> Change:
        """Veto these tags and items in every group where the user is present."""
        return self._writable.write(writes.avoid, clean_id(user), *_avoided(tags, items))

    def unavoid(self, user: Id, *, tags: Iterable[str] = (), items: Iterable[Id] = ()) -> Change:
        return self._writable.write(writes.unavoid, clean_id(user), *_avoided(tags, items))

    def trust(self, truster: Id, trustee: Id, weight: float = 1.0, *, new: bool = False) -> Change:
        weight = options.finite("A trust weight", weight)
        return self._writable.write(writes.trust, clean_id(truster), clean_id(trustee), weight, new)

    def untrust(self, truster: Id, trustee: Id) -> Change:
        return self._writable.write(writes.untrust, clean_id(truster), clean_id(trustee))

    def forget(self, user: Id) -> Change:
        """Erase a user and all that was derived from them, the review dictionary included."""
        return self._writable.forget(clean_id(user))

    def add_item(
        self,
        item: Id,
        title: str | None = None,
        tags: Iterable[str] = (),
        *,
        year: int | None = None,
        replace: bool = False,
    ) -> Change:
        """Add an item. With `replace`, set the title, tags or year of one that exists."""
        facts = inputs.text("title", title, limits.TITLE_CHARACTERS), options.names("tags", tags)
        limits.check("characters in the tags", len("|".join(facts[1])), limits.TITLE_CHARACTERS)
        if year is not None:
            options.whole("`year=`", year, 1, 9999)
            year = int(year)
        return self._writable.write(writes.add_item, clean_id(item), *facts, year, replace)

    def remove_item(self, item: Id) -> Change:
        """Remove the item with this id, its ratings and the evenings on which it was chosen."""
        return self._writable.write(writes.remove_item, options.name(item))

    def create_group(self, name: Id, members: Iterable[Id], *, new: bool = False) -> Change:
        return self._writable.write(writes.create_group, clean_id(name), _members(members), new)

    def add_members(self, name: Id, members: Iterable[Id], *, new: bool = False) -> Change:
        return self._writable.write(writes.add_members, clean_id(name), _members(members), new)

    def remove_members(self, name: Id, members: Iterable[Id]) -> Change:
        return self._writable.write(writes.remove_members, clean_id(name), _members(members))

    def delete_group(self, name: Id) -> Change:
        return self._writable.write(writes.delete_group, clean_id(name))

    def _choose(self, group: str, item: str, served: dict[str, float]) -> Change:
        return self._writable.write(writes.choose, group, item, served)

    def unchoose(self, group: Id, item: Id) -> Change:
        """Take back a group's pick, and that evening's effect on whose turn it is."""
        return self._writable.write(writes.unchoose, clean_id(group), options.name(item))

    def append(self, tables: Tables) -> Change:
        """Add what one of the `readers` returned, in one transaction.

        An item goes by its id, or else by a stored title. Other users and items are created.
        """
        from grouprec_graph.api.linking import link_tables
        from grouprec_graph.store.neo4j.histories import catalog_for

        stored, given = self._writable, Tables.given(tables)
        linked, count = link_tables(given, stored.read(lambda graph: catalog_for(graph, given)))
        change = stored.append(linked)
        change.message += f" Matched by title: {count:,}." if count else ""
        return change

    def sync(
        self,
        *,
        scale: tuple[float, float] | None = None,
        yes: bool = False,
        source_username: str | None = None,
        source_password: str | None = None,
    ) -> Change:
        """Run the queries of `Database.load_neo4j` again, and apply what has changed.

        Without `yes`, it refuses to drop most of the dataset.
        """
        login = source_username, source_password
        return self._writable.sync(Scale(*scale) if scale else None, yes, login)

    def refresh(self, *, scale: tuple[float, float] | None = None) -> Change:
        """Learn the review dictionary anew and rebuild every figure, on a new scale if given."""
        return self._writable.refresh(Scale(*scale) if scale else None)

    def verify(self) -> Verification:
        """Find where the stored figures disagree with the edges. It changes nothing."""
        return self._writable.verify()

    def export(self, folder: str | os.PathLike[str]) -> None:
        """Write everything to a new or empty folder, for `Database.restore`."""
        stored, target = self._writable, Path(folder).expanduser()
        exports.check_target(target)
        with self._progress.task("Exporting"):
            exports.write(stored.contents(text=True), stored.name, target)
