"""One stored dataset: consistent reads, and writes."""

import copy
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Concatenate

from grouprec_graph.core.contents import FORMAT, Contents
from grouprec_graph.core.errors import (
    GroupRecError,
    InputError,
    LimitError,
    UnavailableError,
    quoted,
)
from grouprec_graph.core.progress import SILENT, Progress
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import RatingRow, Tables
from grouprec_graph.results import Change, Group, Verification
from grouprec_graph.store.neo4j import append, snapshot, writes
from grouprec_graph.store.neo4j.connection import Connection, Run
from grouprec_graph.store.neo4j.edit import Edit, UnknownError
from grouprec_graph.store.neo4j.graph import Neo4jGraph
from grouprec_graph.store.neo4j.header import Header, LeasedError
from grouprec_graph.store.neo4j.layout import Layout, with_text
from grouprec_graph.store.neo4j.lease import POLL_SECONDS
from grouprec_graph.store.neo4j.loading import Loader
from grouprec_graph.store.neo4j.patch import Patch
from grouprec_graph.store.neo4j.queries import Login, Queries
from grouprec_graph.store.neo4j.reading import Reader

if TYPE_CHECKING:
    from grouprec_graph.reviews import Dictionary

WAIT_SECONDS = 80.0  # for a load of the dataset to end; then a write is refused
LISTED = 100  # of the problems that `verify` finds


@contextmanager
def _unfinished(change: Change) -> Iterator[None]:
    """An error in the step after a write must not read as if the write had failed."""
    try:
        yield
    except GroupRecError as error:
        raise type(error)(
            f"{change.message} That is stored, but run `grouprec-graph refresh` to finish: {error}"
        ) from None


class Dataset(Reader):
    def __init__(self, connection: Connection, name: str, progress: Progress = SILENT) -> None:
        super().__init__(connection, name)
        self._progress, self._loader = progress, Loader(connection, name, progress)
        self._learned: tuple[tuple[int, int], Dictionary] | None = None
        self._shared: Edit | None = None  # in a twin that `rate_together` has made

    def header(self, run: Run | None = None) -> Header:
        """A dataset of an older format is migrated first."""
        if (header := super().header(run)).format == FORMAT:
            return header
        try:
            self._loader.tidy()
        except GroupRecError as error:
            raise type(error)(
                f"Dataset {quoted(self.name)} has format {header.format}, and must be upgraded "
                f"once, by a Neo4j user who may write. It is whole, but that failed: {error}"
            ) from None
        return super().header()

    def group(self, name: str) -> Group:
        return self.read(lambda graph: graph.group(name))

    def groups(self) -> list[Group]:
        return self.read(Neo4jGraph.groups)

    def _snapshot(self, text: bool, figures: bool) -> snapshot.Snapshot:
        self.expect_change()  # too long a read to begin on a guess
        return self.read(lambda graph: snapshot.read(graph, text, figures))

    def contents(self, text: bool) -> Contents:
        return self._snapshot(text, figures=False).sound()

    def tables(self, text: bool) -> Tables:
        return self.contents(text).tables

    def verify(self) -> Verification:
        with self._progress.task("Verifying"):
            stored = self._snapshot(text=True, figures=True)
            text = with_text(stored.contents, self._progress, learn=False)
            patch = Patch(stored, Layout(*text, stored.keys, stored.header.keys))
            problems = [*stored.faults, *patch.disagreements()]
        if self.connection.read_latest("additions/replaced", dataset=self.name):
            problems.append("A load has not finished moving others' additions to the new nodes.")
        where = self.connection.server, self.name, stored.header.revision
        return Verification(*where, not problems, len(problems), problems[:LISTED])

    def write[**P](
        self, write: Callable[Concatenate[Edit, P], str], /, *given: P.args, **named: P.kwargs
    ) -> Change:
        """Run a function of an `Edit` in one transaction. It returns what to tell the user."""

        def work(edit: Edit) -> Change:
            edit.begin()
            message = write(edit, *given, **named)
            return Change(self.connection.server, self.name, edit.revision, message)

        return work(self._shared) if self._shared else self._in_transaction(work)

    def rate_together[T](
        self, parts: Mapping[int, tuple[str, str, Callable[[Dataset], T]]]
    ) -> dict[int, T]:
        """Each part rates one item for one user, through a twin whose writes share a transaction.

        Only parts that give stored ids are tried, since they have sent no change if they are
        refused. The result has those that were kept.
        """

        def work(edit: Edit) -> dict[int, T]:
            twin, made = copy.copy(self), {}
            twin._shared = edit
            strangers = edit.missing_users(user for user, _, _ in parts.values())
            items = edit.read_items(item for _, item, _ in parts.values())
            for at, (user, item, rate) in parts.items():
                if user not in strangers and item in items:
                    with suppress(GroupRecError):
                        made[at] = rate(twin)
            return made

        with suppress(LimitError):  # of the server's memory, which each alone may fit
            return self._in_transaction(work)
        return {}

    def _in_transaction[T](self, work: Callable[[Edit], T]) -> T:
        def locked(run: Run) -> tuple[T] | None:
            if (header := Header.read(run, self.name, lock=True)).format < FORMAT:
                return None
            edit = Edit(run, header, self._dictionary)
            done = work(edit)
            edit.finish()
            return (done,)

        deadline, pause = time.monotonic() + WAIT_SECONDS, POLL_SECONDS
        while time.monotonic() < deadline:
            self.expect_change()
            try:
                if done := self.connection.write(locked):
                    return done[0]
                self.header()
            except LeasedError:
                time.sleep(pause := min(pause * 1.2, 0.5))
            except UnknownError as unknown:
                error = unknown.explain(Neo4jGraph(self.connection.read, self.header()))
                raise type(error)(f"{error}{unknown.advice}") from None
        raise UnavailableError(
            f"Dataset {quoted(self.name)} is being loaded or refreshed, so nothing was written. "
            "Try again when that is done."
        )

    def _dictionary(self, graph: Neo4jGraph) -> Dictionary:
        """Read once for each time that the dataset is rebuilt, between which it never changes."""
        learned, build = self._learned, (graph.header.generation, graph.header.rebuilt)
        if learned is None or learned[0] != build:
            learned = self._learned = build, graph.dictionary
        return learned[1]

    def forget(self, user: str) -> Change:
        """The dictionary may have been learned from their reviews too, so it is learned again.

        What an unfinished load left behind may hold them as well, so it is swept.
        """
        change = self.write(writes.forget, user)
        with _unfinished(change):
            if self.header().learned:
                change.revision = self._loader.refresh(strict=False).revision
            else:
                self._loader.tidy()
        return change

    def append(self, tables: Tables) -> Change:
        """The first reviews that a dataset gets are learned from at once."""
        append.check(tables)
        with self._progress.task("Appending"):
            change = self.write(append.append, tables)
        with _unfinished(change):
            if tables.ratings.review and not self.header().learned:
                change.revision = self._loader.refresh(strict=False).revision
        return change

    def write_ratings(self, rows: Sequence[RatingRow], new: bool) -> Change:
        append.check_rows(rows)
        return self.write(append.write_ratings, rows, new)

    def sync(self, scale: Scale | None, yes: bool, login: Login) -> Change:
        source, held = self.read(lambda now: (now.run("snapshot/marker")[0][2], now.summary.scale))
        if source is None:
            raise InputError(
                f"Dataset {quoted(self.name)} has no queries to run: `load neo4j` did not load it."
            )
        queries, (low, high) = Queries.from_json(source), scale or held
        scaled = replace(queries, options=replace(queries.options, scale=(low, high)))
        tables = scaled.read(self.connection, login, self._progress)
        with self._progress.task("Reading from Neo4j"):
            seen = self._snapshot(text=True, figures=True)
        header, notes = self._loader.sync(seen, tables, queries, yes)
        self.expect_change()
        message = f"Synced.{notes}" if notes else "In step already, so nothing was written."
        return Change(self.connection.server, self.name, header.revision, message)

    def fill(self, tables: Tables) -> Header:
        """Load in place of what was loaded before, unless that would drop most of the dataset."""
        header, _ = self._loader.load(tables, overwrite=True, yes=False)
        self.expect_change()
        return header

    def refresh(self, scale: Scale | None) -> Change:
        header = self._loader.refresh(scale)
        self.expect_change()
        message = f"Refreshed, on the scale {header.summary.scale}."
        return Change(self.connection.server, self.name, header.revision, message)
