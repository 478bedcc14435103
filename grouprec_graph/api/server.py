"""Finding a Neo4j server, and the dataset that is meant on it."""

import os
from typing import TYPE_CHECKING, Self

from grouprec_graph.core.address import Address
from grouprec_graph.core.errors import InputError, NotFoundError, quoted
from grouprec_graph.core.ids import clean_id
from grouprec_graph.core.progress import SILENT, Progress
from grouprec_graph.results import DatasetInfo
from grouprec_graph.store.neo4j.connection import Connection, Listener
from grouprec_graph.store.neo4j.dataset import Dataset
from grouprec_graph.store.neo4j.replica import Replica
from grouprec_graph.store.sources import Source

if TYPE_CHECKING:
    from neo4j import Driver

DEMO = "demo"


class Server:
    """The server at `uri`, else the one in NEO4J_URI, else the private local one.

    Credentials come from the arguments, else from NEO4J_USERNAME, NEO4J_PASSWORD and
    NEO4J_DATABASE. A `driver` of the caller's is used as it is. The private server is started when
    it is first needed, and only a load, `create` or `restore` may download it. `on_query` hears
    each Cypher statement and its parameters.
    """

    def __init__(
        self,
        uri: str | None = None,
        username: str | None = None,
        password: str | None = None,
        database: str | None = None,
        *,
        driver: Driver | None = None,
        progress: Progress = SILENT,
        on_query: Listener | None = None,
    ) -> None:
        self._progress, self._listener, self._opened = progress, on_query, None
        if uri := "the given driver" if driver else uri or os.environ.get("NEO4J_URI"):
            address = Address(
                uri,
                username or os.environ.get("NEO4J_USERNAME") or "neo4j",
                password or os.environ.get("NEO4J_PASSWORD", ""),
                database or os.environ.get("NEO4J_DATABASE") or None,
            )
            self._opened = Connection(address, driver, on_query)

    def _connect(self, download: bool = False) -> Connection:
        if self._opened is None:
            from grouprec_graph.runtime.local_db import LocalServer

            address = LocalServer().start(download=download, progress=self._progress)
            self._opened = Connection(address, listener=self._listener)
        return self._opened

    def close(self) -> None:
        if self._opened:
            self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def datasets(self) -> list[DatasetInfo]:
        headers = [row[0] for row in self._connect().read_latest("datasets")]
        sizes = "users", "items", "ratings", "trust"
        return [
            DatasetInfo(one["name"], one.get("format"), one.get("revision"), *map(one.get, sizes))
            for one in headers
        ]

    def choose(self, dataset: str | None) -> str:
        """The given name, else GROUPREC_GRAPH_DATASET, else the only dataset beside the demo."""
        if dataset is not None or (dataset := os.environ.get("GROUPREC_GRAPH_DATASET") or None):
            return clean_id(dataset)
        names = [info.name for info in self.datasets()]
        if len(own := [name for name in names if name != DEMO] or names) == 1:
            return own[0]
        if not names:
            where = f"Neo4j at {self._connect().server}"
            raise NotFoundError(f"{where} holds no dataset. Start with `load` or `create`.")
        raise InputError(f"Choose a dataset with `dataset=`: {', '.join(map(quoted, names))}.")

    def parts(
        self, dataset: str | None, in_memory: bool
    ) -> tuple[Source, Progress, Dataset, Replica | None]:
        """The arguments of a `Recommender` for this dataset."""
        stored = Dataset(self._connect(), self.choose(dataset), self._progress)
        stored.header()
        return stored, self._progress, stored, Replica(stored) if in_memory else None
