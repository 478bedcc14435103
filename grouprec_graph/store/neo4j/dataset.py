"""One stored dataset: consistent reads, and writes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from grouprec_graph.core.contents import Contents
from grouprec_graph.core.errors import GroupRecError, InputError
from grouprec_graph.core.progress import Progress
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import Tables
from grouprec_graph.results import Change, Group
from grouprec_graph.store.neo4j import writes
from grouprec_graph.store.neo4j.connection import Connection, Run
from grouprec_graph.store.neo4j.copying import read_contents
from grouprec_graph.store.neo4j.edit import Edit
from grouprec_graph.store.neo4j.graph import Neo4jGraph
from grouprec_graph.store.neo4j.groups import read_group, read_groups
from grouprec_graph.store.neo4j.loading import Loader
from grouprec_graph.store.neo4j.reading import Reader

if TYPE_CHECKING:
    from grouprec_graph.reviews import Dictionary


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
    def __init__(self, connection: Connection, name: str) -> None:
        super().__init__(connection, name)
        self._learned: tuple[int, Dictionary] | None = None

    def group(self, name: str) -> Group:
        return self.read(lambda graph: read_group(graph, name))

    def groups(self) -> list[Group]:
        return self.read(read_groups)

    def contents(self, text: bool) -> Contents:
        self.expect_change()  # too long a read to begin on a guess
        return self.read(lambda graph: read_contents(graph, text))

    def tables(self, text: bool) -> Tables:
        return self.contents(text).tables

    def write(self, name: str, *arguments: object) -> Change:
        """Run the function of that name in `writes`, in one transaction."""

        def work(run: Run) -> Change:
            edit = Edit(run, self.name, self._dictionary)
            message = getattr(writes, name)(edit, *arguments)
            edit.finish()
            return Change(self.connection.server, self.name, edit.revision, message)

        self.expect_change()
        return self.connection.write(work)

    def _dictionary(self, graph: Neo4jGraph) -> Dictionary:
        """Read once for each generation, within which it never changes."""
        learned = self._learned
        if learned is None or learned[0] != graph.header.generation:
            learned = self._learned = graph.header.generation, graph.dictionary
        return learned[1]

    def forget(self, user: str, progress: Progress) -> Change:
        """The dictionary may have been learned from their reviews too, so it is learned again.

        What an unfinished load left behind may hold them as well, so it is swept.
        """
        change = self.write("forget", user)
        with _unfinished(change):
            if self.header().learned:
                change.revision = self.refresh(None, progress).revision
            else:
                Loader(self.connection, progress).sweep()
        return change

    def append(self, tables: Tables, progress: Progress) -> Change:
        """The first reviews that a dataset gets are learned from at once."""
        writes.check_append(tables)
        with progress.task("Appending"):
            change = self.write("append", tables)
        with _unfinished(change):
            if tables.ratings.review and not self.header().learned:
                change.revision = self.refresh(None, progress).revision
        return change

    def refresh(self, scale: Scale | None, progress: Progress) -> Change:
        def rescaled(contents: Contents) -> Contents:
            new, values = scale or contents.tables.scale, contents.tables.ratings.value
            if len(values) and not new.low <= values.min() <= values.max() <= new.high:
                held = Scale(values.min(), values.max())
                raise InputError(f"The ratings run from {held}, which {new} does not cover.")
            return replace(contents, tables=replace(contents.tables, scale=new))

        header = Loader(self.connection, progress).rebuild(self.name, rescaled)
        message = f"Refreshed, on the scale {header.summary.scale}."
        return Change(self.connection.server, self.name, header.revision, message)
