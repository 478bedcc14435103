"""The library's view of a Neo4j server: its datasets, and how they come and go."""

import os
from pathlib import Path

from grouprec_graph.api.server import Server
from grouprec_graph.core.contents import Contents
from grouprec_graph.core.errors import ConflictError, quoted
from grouprec_graph.core.ids import clean_id
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import Tables
from grouprec_graph.results import Change
from grouprec_graph.store.neo4j.header import Header
from grouprec_graph.store.neo4j.loading import Loader
lazy from grouprec_graph.api.recommender import Recommender


class Database(Server):
    """A server's datasets. `Server` says how the server is found."""

    def _loader(self, download: bool = True) -> Loader:
        return Loader(self._connect(download), self._progress)

    def open(self, dataset: str | None = None, *, in_memory: bool = False) -> Recommender:
        return Recommender(*self.parts(dataset, in_memory))

    def load(self, tables: Tables, dataset: str, *, replace: bool = False) -> Change:
        """Store what one of the `readers` returned: all of it, or nothing."""
        name = clean_id(dataset)
        return self._done(
            "Loaded", self._loader().load(name, Contents(Tables.given(tables)), replace)
        )

    def create(self, dataset: str, scale: tuple[float, float]) -> Change:
        """Start a dataset with no data. The scale (1, 1) is for likes."""
        name, empty = clean_id(dataset), Contents(Tables.empty(Scale(*scale)))
        if Header.find(self._connect(download=True).read_latest, name):
            raise ConflictError(f"Dataset {quoted(name)} exists. Drop it, or choose another name.")
        return self._done("Created", self._loader().load(name, empty, overwrite=False))

    def restore(
        self, folder: str | os.PathLike[str], dataset: str | None = None, *, replace: bool = False
    ) -> Change:
        """Store an export, under the name that it had unless another is given."""
        from grouprec_graph.store import exports

        with self._progress.task("Reading the export"):
            exported_as, contents = exports.read(Path(folder).expanduser())
        name = clean_id(exported_as if dataset is None else dataset)
        return self._done("Restored", self._loader().load(name, contents, replace, learn=False))

    def drop(self, dataset: str) -> Change:
        """Delete a dataset and everything in it."""
        return self._done("Dropped", self._loader(download=False).drop(clean_id(dataset)))

    def _done(self, verb: str, header: Header) -> Change:
        scale = header.summary.scale
        message = (
            f"{verb} {header.users:,} users, {header.items:,} items, {header.ratings:,} "
            f"{'likes' if scale.likes_only else f'ratings from {scale}'} "
            f"and {header.trust:,} trust edges."
        )
        return Change(self._connect().server, header.name, header.revision, message)
