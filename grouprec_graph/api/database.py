"""The library's view of a Neo4j server: its datasets, and how they come and go."""

import os
from pathlib import Path
from typing import Any

from grouprec_graph.api.server import Server
from grouprec_graph.core.contents import Contents
from grouprec_graph.core.errors import ConflictError, quoted
from grouprec_graph.core.ids import clean_id
from grouprec_graph.core.read_options import ReadOptions
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import Tables
from grouprec_graph.results import Change
from grouprec_graph.store.neo4j.header import Header
from grouprec_graph.store.neo4j.loading import Loader
from grouprec_graph.store.neo4j.queries import Queries
lazy from grouprec_graph.api.recommender import Recommender
lazy from grouprec_graph.store import exports


class Database(Server):
    """A server's datasets. `Server` says how the server is found."""

    def _loader(self, dataset: object, download: bool = True) -> Loader:
        name = clean_id(dataset)
        return Loader(self._connect(download), name, self._progress)

    def open(self, dataset: str | None = None, *, in_memory: bool = False) -> Recommender:
        return Recommender(*self.parts(dataset, in_memory))

    def load(
        self, tables: Tables, dataset: str, *, replace: bool = False, yes: bool = True
    ) -> Change:
        """Store what one of the `readers` returned: all of it, or nothing.

        With `replace`, it takes the place of what earlier loads supplied, and keeps the rest.
        With `yes=False`, it refuses to drop most of a dataset.
        """
        tables = Tables.given(tables)
        return self._done("Loaded", *self._loader(dataset).load(tables, replace, yes))

    def load_neo4j(
        self,
        dataset: str,
        ratings_query: str,
        trust_query: str | None = None,
        items_query: str | None = None,
        *,
        source_uri: str | None = None,
        source_database: str | None = None,
        source_username: str | None = None,
        source_password: str | None = None,
        replace: bool = False,
        yes: bool = False,
        **reading: Any,
    ) -> Change:
        """Store what read-only Cypher returns, and keep the queries for `sync`.

        They run in this database, unless a source is named. Its user and password are not stored.
        Other keywords are the fields of `ReadOptions`.
        """
        given = {"ratings": ratings_query, "trust": trust_query, "items": items_query}
        texts = {kind: text for kind, text in given.items() if text is not None}
        queries = Queries(texts, ReadOptions(**reading), source_uri, source_database)
        loader = self._loader(dataset)
        loader.check_name(replace)
        tables = queries.read(self._connect(), (source_username, source_password), self._progress)
        for note in tables.report.notes:
            self._progress.note(note)
        return self._done("Loaded", *loader.load(tables, replace, yes, queries))

    def create(self, dataset: str, scale: tuple[float, float]) -> Change:
        """Start a dataset with no data. The scale (1, 1) is for likes."""
        name, empty = clean_id(dataset), Tables.empty(Scale(*scale))
        if Header.find(self._connect(download=True).read_latest, name):
            raise ConflictError(f"Dataset {quoted(name)} exists. Drop it, or choose another name.")
        return self._done("Created", *self._loader(name).load(empty, overwrite=False))

    def restore(
        self,
        folder: str | os.PathLike[str],
        dataset: str | None = None,
        *,
        replace: bool = False,
        yes: bool = True,
    ) -> Change:
        """Store an export, under the name that it had unless another is given."""
        path = Path(folder).expanduser()
        exported_as = exports.name_in(path)

        def read() -> Contents:
            with self._progress.task("Reading the export"):
                return exports.read(path)

        loader = self._loader(exported_as if dataset is None else dataset)
        return self._done("Restored", *loader.restore(read, replace, yes))

    def drop(self, dataset: str) -> Change:
        """Delete a dataset and everything in it."""
        return self._done("Dropped", self._loader(dataset, download=False).drop())

    def _done(self, verb: str, header: Header, notes: str = "") -> Change:
        scale = header.summary.scale
        message = (
            f"{verb} {header.users:,} users, {header.items:,} items, {header.ratings:,} "
            f"{'likes' if scale.likes_only else f'ratings from {scale}'} "
            f"and {header.trust:,} trust edges.{notes}"
        )
        return Change(self._connect().server, header.name, header.revision, message)
