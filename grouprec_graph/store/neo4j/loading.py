"""Loads, replacements and drops: one at a time in a database, and each all or nothing."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any

from neo4j.exceptions import ClientError

from grouprec_graph.core.arrays import Floats
from grouprec_graph.core.contents import FORMAT, Contents
from grouprec_graph.core.errors import ConflictError, GroupRecError, UnavailableError, quoted
from grouprec_graph.core.progress import Progress
from grouprec_graph.store.neo4j.connection import Connection, Run, statement
from grouprec_graph.store.neo4j.copying import read_contents
from grouprec_graph.store.neo4j.generation import BATCH, Generation
from grouprec_graph.store.neo4j.graph import Neo4jGraph
from grouprec_graph.store.neo4j.header import Header


class Loader:
    def __init__(self, connection: Connection, progress: Progress) -> None:
        self._connection, self._progress = connection, progress

    def load(self, name: str, contents: Contents, overwrite: bool, learn: bool = True) -> Header:
        """With `learn`, the review dictionary is made anew instead of taken from the contents."""
        self.check_name(name, overwrite)
        generation = Generation(self._connection, *self._with_text(contents, learn))
        with self._turn() as run:
            self.check_name(name, overwrite)
            return self._switch(run, name, generation)

    def check_name(self, name: str, overwrite: bool) -> None:
        if Header.find(self._connection.read_latest, name) and not overwrite:
            raise ConflictError(
                f"Dataset {quoted(name)} exists. Use `load --append` to add to it, --replace to "
                "discard it with its trust, groups and evenings, or --dataset for another name."
            )

    def rebuild(self, name: str, change: Callable[[Contents], Contents]) -> Header:
        """Load a dataset over itself, changed and with a fresh dictionary. Writers wait."""
        with self._turn() as run:
            header = Header.read(run, name, lock=True)
            with self._progress.task("Reading from Neo4j"):
                contents = change(read_contents(Neo4jGraph(self._connection.read, header)))
            generation = Generation(self._connection, *self._with_text(contents, learn=True))
            return self._switch(run, name, generation)

    def drop(self, name: str) -> Header:
        Header.read(self._connection.read_latest, name)
        with self._turn() as run:
            header = Header.read(run, name, lock=True)
            run("load/drop", dataset=name)
        return header

    def sweep(self) -> None:
        """Remove what unfinished loads left behind."""
        self._prepare()
        with self._locked():
            pass

    def _with_text(self, contents: Contents, learn: bool) -> tuple[Contents, Floats | None]:
        tables = contents.tables
        if not (tables.ratings.review if learn else contents.dictionary):
            return replace(contents, dictionary=None), None
        from grouprec_graph import reviews

        if not learn:
            return contents, reviews.Dictionary.from_bytes(contents.dictionary or b"").infer_all(
                tables
            )
        dictionary, inferred = reviews.learn_and_infer(tables, self._progress)
        return replace(contents, dictionary=dictionary.to_bytes() if dictionary else None), inferred

    def _switch(self, run: Run, name: str, generation: Generation) -> Header:
        header = generation.write(self._progress)
        return Header.of(run("load/switch", dataset=name, header=header)[0][0])

    @contextmanager
    def _turn(self) -> Iterator[Run]:
        """The transaction that holds the loaders' lock, with a sweep before it and one after.

        Its holder knows that any generation without a dataset is a leftover. The switch happens in
        this same transaction, so a loader that has lost the lock cannot switch.
        """
        self._prepare()
        with self._locked() as run:
            yield run
        with suppress(GroupRecError), self._locked():  # the next load sweeps what this one leaves
            pass

    @contextmanager
    def _locked(self) -> Iterator[Run]:
        with self._connection.holding(keep=True) as run:
            with self._progress.task("Waiting for any other load"):
                run("load/take_lock", name="load")
            self._sweep()
            yield run

    def _write(self, name: str, **parameters: Any) -> list[Any]:
        return self._connection.write(lambda run: run(name, **parameters))

    def _sweep(self) -> None:
        for [generation] in self._write("load/doom", format=FORMAT):
            step = partial(self._write, generation=generation, limit=BATCH)
            with self._progress.task("Removing old data"):
                after = ""
                while after is not None:
                    [[after]] = step("load/sweep_edges", after=after)
                while step("load/sweep_nodes")[0][0]:
                    pass
                step("load/sweep_marker")

    def _prepare(self) -> None:
        """Create the indexes that are missing, and wait until they can be used."""
        text = statement("schema").partition("\n")[2]
        wanted = {line.split()[2]: line for line in text.split(";")}
        deadline = time.monotonic() + 120
        while True:
            states = {row[0]: row[1] for row in self._connection.read_latest("schema_ready")}
            if all(states.get(name) == "ONLINE" for name in wanted):
                break
            if "FAILED" in states.values() or time.monotonic() > deadline:
                raise UnavailableError(f"Neo4j's indexes did not come online: {states}.")
            self._create([line for name, line in wanted.items() if name not in states])
            time.sleep(0.05)
        self._write("load/create_lock")

    def _create(self, statements: list[str]) -> None:
        with self._connection.session() as session:
            try:
                session.execute_write(lambda work: [work.run(one).consume() for one in statements])
            except ClientError as error:
                if "AlreadyExists" not in error.code:  # else another process was quicker
                    raise
