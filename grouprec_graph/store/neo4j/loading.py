"""Changes to a whole dataset: one at a time for each dataset, and each all or nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from grouprec_graph.core.contents import FORMAT, Contents
from grouprec_graph.core.errors import ConflictError, GroupRecError, InputError, LimitError, quoted
from grouprec_graph.core.progress import Progress
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import Tables
from grouprec_graph.store import merging
from grouprec_graph.store.neo4j import additions, migration, schema, snapshot
from grouprec_graph.store.neo4j.connection import Connection, Query, Run
from grouprec_graph.store.neo4j.generation import Generation
from grouprec_graph.store.neo4j.graph import Neo4jGraph
from grouprec_graph.store.neo4j.header import Header
from grouprec_graph.store.neo4j.layout import Layout, with_text
from grouprec_graph.store.neo4j.lease import Lease
from grouprec_graph.store.neo4j.patch import Patch
from grouprec_graph.store.neo4j.queries import Queries
from grouprec_graph.store.neo4j.snapshot import Snapshot
from grouprec_graph.store.neo4j.sweep import sweep
from grouprec_graph.store.renaming import adopted


class Loaded(NamedTuple):
    header: Header
    notes: str = ""  # what a load over a dataset changed, kept and passed over


def _send(query: Query, run: Run) -> None:
    run(query[0], **query[1])


class Loader:
    def __init__(self, connection: Connection, name: str, progress: Progress) -> None:
        self._connection, self._name, self._progress = connection, name, progress

    def load(
        self, tables: Tables, overwrite: bool, yes: bool = True, queries: Queries | None = None
    ) -> Loaded:
        """Without `yes`, it refuses to drop most of a dataset."""
        with self._turn(overwrite) as lease:
            if lease.header is None:
                contents = Contents(tables, source=queries.to_json() if queries else None)
                return Loaded(self._switch(lease, Layout(*self._learned(contents))))
            patch = self._plan(self._read(lease), tables, queries, yes, learn=True)
            return self._replace(lease, patch, tables)

    def sync(self, seen: Snapshot, tables: Tables, queries: Queries, yes: bool) -> Loaded:
        """`seen` was read without the lease, which is taken only if there is something to write."""

        def plan(stored: Snapshot) -> Patch:
            old = stored.sound()
            learn = not old.dictionary or old.tables.scale != tables.scale
            return self._plan(stored, tables, queries, yes, learn)

        if (patch := plan(seen)).empty:
            return Loaded(seen.header)
        with self._turn(everywhere=False) as lease:
            patch = patch if lease.header == seen.header else plan(self._read(lease))
            return self._replace(lease, patch, tables)

    def restore(self, export: Callable[[], Contents], overwrite: bool, yes: bool) -> Loaded:
        """The export is read once writers wait, so that none of their writes is replaced."""
        with self._turn(overwrite) as lease:
            contents, learn = export(), False
            if lease.header:
                stored, had = self._read(lease, text=False), contents.dictionary
                contents = merging.restoring(stored.contents, contents)
                contents = self._allowed(stored, stored.contents.tables, contents, yes)
                learn = contents.dictionary != had
            return Loaded(self._switch(lease, Layout(*with_text(contents, self._progress, learn))))

    def refresh(self, scale: Scale | None = None, strict: bool = True) -> Header:
        """Derive everything anew from the edges. Unless `strict`, unsound ones are passed over."""
        with self._turn(everywhere=False) as lease:
            old = self._header(lease).summary.scale
            new = scale or old
            stored = self._read(lease, scale=Scale(min(old.low, new.low), max(old.high, new.high)))
            contents = stored.sound() if strict else stored.contents
            values = contents.tables.ratings.value
            if len(values) and not new.low <= values.min() <= values.max() <= new.high:
                held = Scale(values.min(), values.max())
                raise InputError(f"The ratings run from {held}, which {new} does not cover.")
            rescaled = replace(contents, tables=replace(contents.tables, scale=new))
            layout = Layout(*self._learned(rescaled), stored.keys, stored.header.keys)
            if header := self._in_place(lease, Patch(stored, layout), rebuilt=True):
                return header
            stored.sound()  # a new generation would lose the unsound edges
            return self._switch(lease, layout)

    def tidy(self) -> None:
        """Bring the dataset to the present format, and remove what its unfinished loads left."""
        with self._turn(everywhere=False):
            pass

    def drop(self) -> Header:
        Header.read(self._connection.read_latest, self._name)
        schema.prepare(self._connection)
        with Lease(self._connection, self._name, self._progress) as lease:
            header = self._header(lease)
            lease.commit(lambda run: None, lambda run: run("load/drop", dataset=self._name))
            additions.move(lease)
        sweep(self._connection, self._progress)
        return header

    @contextmanager
    def _turn(self, overwrite: bool = True, everywhere: bool = True) -> Iterator[Lease]:
        """The lease, with a sweep before and after: of other datasets too, if `everywhere`."""
        clear = partial(sweep, self._connection, self._progress, None if everywhere else self._name)
        self.check_name(overwrite)
        schema.prepare(self._connection)
        clear()
        try:
            with Lease(self._connection, self._name, self._progress) as lease:
                self.check_name(overwrite)
                additions.move(lease)
                if lease.header and lease.header.format < FORMAT:
                    self._migrate(lease)
                yield lease
        except ConflictError, InputError:  # such as a lost lease, or a server that is full
            with suppress(GroupRecError):
                clear()
            raise
        if everywhere:
            with suppress(GroupRecError):  # the load is done, and the next sweeps what it leaves
                clear()
        else:
            clear()

    def check_name(self, overwrite: bool) -> None:
        if Header.find(self._connection.read_latest, self._name) and not overwrite:
            raise ConflictError(
                f"Dataset {quoted(self._name)} exists. Append to it, use `replace=True` to "
                "replace its ratings, or give another name with `dataset=`."
            )

    def _header(self, lease: Lease) -> Header:
        return lease.header or Header.read(self._connection.read_latest, self._name)

    def _read(self, lease: Lease, **how: Any) -> Snapshot:
        with self._progress.task("Reading from Neo4j"):
            return snapshot.read(Neo4jGraph(self._connection.read, self._header(lease)), **how)

    def _learned(self, contents: Contents) -> tuple[Contents, Any]:
        return with_text(contents, self._progress, learn=True)

    def _allowed(self, stored: Snapshot, old: Tables, wanted: Contents, yes: bool) -> Contents:
        """The wanted contents, and the nodes that must stay for the operator's additions."""
        new = wanted.tables
        if not yes and (losses := merging.losses(old, new)):
            raise ConflictError(
                f"This would drop most of dataset {quoted(self._name)}: {losses}. "
                "Nothing was changed. Use `yes=True` if that is what you want."
            )
        going = [("RecUser", user) for user in stored.users.keys() - new.users]
        going += [("RecItem", item) for item in stored.items.keys() - new.items]
        going += [("RecGroup", group) for group in old.groups.keys() - new.groups]
        stay = additions.bearers(self._connection.read, stored.header.generation, going)
        return merging.including(
            wanted, *([name for own, name in stay if own == label] for label in additions.LABELS)
        )

    def _plan(
        self, stored: Snapshot, tables: Tables, queries: Queries | None, yes: bool, learn: bool
    ) -> Patch:
        old = adopted(stored.contents, tables)
        wanted = merging.replacing(old, tables, queries.texts if queries else ())
        wanted = replace(wanted, source=queries.to_json() if queries else None)
        wanted = self._allowed(stored, old.tables, wanted, yes)
        if not (yes or queries):  # in an owner's graph, an absence is a deletion
            merging.check_members_keep_ratings(old.tables, wanted.tables)
        text = with_text(wanted, self._progress, learn)
        return Patch(stored, Layout(*text, stored.keys, stored.header.keys))

    def _replace(self, lease: Lease, patch: Patch, loaded: Tables) -> Loaded:
        """In place if one transaction can hold the difference, else as a new generation."""
        stored, wanted = patch.stored, patch.wanted.contents
        header = None
        if not stored.faults and len(stored.keys) == len(stored.items):
            header = self._in_place(lease, patch, rebuilt=False)
        header = header or self._switch(lease, Layout(wanted, patch.wanted.inferred))
        old, live = adopted(stored.contents, loaded).tables, wanted.tables.ratings.live
        joined = len(stored.items.keys() - old.items)
        change = merging.difference(old, wanted.tables) if joined else patch.ratings
        counts = {
            "Kept ratings that were given live": 0 if live is None else int(live.sum()),
            "Added items joined to the load's own": joined,
            "Forgotten users left out": len(wanted.forgotten.among(loaded.users)),
            "Unsound edges dropped": len(stored.faults),
        }
        notes = (
            f" Ratings: {len(change.added):,} new, {len(change.changed):,} changed, "
            f"{len(change.removed):,} removed."
        )
        return Loaded(header, notes + "".join(f" {a}: {b:,}." for a, b in counts.items() if b))

    def _in_place(self, lease: Lease, patch: Patch, rebuilt: bool) -> Header | None:
        """None if it is too large, by our limits or by the server's."""
        if not patch.fits:
            return None
        if patch.empty and not rebuilt:
            return patch.stored.header
        with suppress(LimitError):
            return self._apply(lease, patch.wanted, patch.queries(), rebuilt or patch.rebuilds)
        return None

    def _apply(
        self, lease: Lease, layout: Layout, queries: Iterator[Query], rebuilt: bool
    ) -> Header:
        """Change the dataset in place. If it is `rebuilt`, copies in memory are read anew."""
        old, marker = self._header(lease), layout.marker | {"dataset": self._name}
        header = layout.header | {"revision": old.revision + 1}
        header |= {"rebuilt": old.revision + 1} if rebuilt else {}
        steps = [*queries, ("write/marker", {"marker": marker})]

        def work(run: Run) -> None:
            for query in steps:
                _send(query, partial(run, generation=old.generation, revision=old.revision + 1))

        with self._progress.task("Writing to Neo4j"):
            lease.commit(work, lambda run: run("write/header", dataset=self._name, header=header))
        return self._header(lease)

    def _switch(self, lease: Lease, layout: Layout) -> Header:
        Generation(lease, layout).write(self._progress)
        revision = lease.header.revision + 1 if lease.header else 1
        header = layout.header | {"generation": lease.holder}
        header |= {"revision": revision, "rebuilt": revision}
        lease.commit(
            lambda run: None, lambda run: run("load/switch", dataset=self._name, header=header)
        )
        try:
            additions.move(lease)
        except GroupRecError as error:
            raise type(error)(
                "The new data is stored, but anything that others had added to its nodes is "
                f"still on the old ones. Run `grouprec-graph refresh` to finish: {error}"
            ) from None
        return self._header(lease)

    def _migrate(self, lease: Lease) -> None:
        """A refresh in place and in batches: an older format's readers ignore what it adds."""
        migration.make_room(lease, self._header(lease).generation, self._progress)
        stored = self._read(lease)
        text = with_text(stored.contents, self._progress, learn=False)
        layout = Layout(*text, stored.keys, stored.header.keys)
        steps = [*Patch(stored, layout).queries(), *migration.cleanup(stored)]
        given = {"generation": stored.header.generation, "revision": stored.header.revision}
        with self._progress.task(f"Upgrading the dataset to format {FORMAT}", len(steps)) as done:
            for name, parameters in steps:
                lease.write(partial(_send, (name, parameters | given)))
                done(1)
        self._apply(lease, layout, iter(()), rebuilt=True)
