"""The reads of one question, and what they show about commits that were under way."""

from collections.abc import Sequence
from typing import Any

from neo4j import Record

from grouprec_graph.store.neo4j.connection import Connection, Query


class ReadSession:
    """A `Run` whose every read waits until the commits that the earlier ones met are whole.

    A reply's bookmark names the last commit that its server had begun.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.bookmarks: set[str] = set()

    def __call__(self, name: str, /, **parameters: Any) -> list[Record]:
        return self.together([(name, parameters)])[0]

    def latest(self, name: str, /, **parameters: Any) -> list[Record]:
        """One statement on a cluster's leader."""
        return self.together([(name, parameters)], latest=True)[0]

    def together(self, queries: Sequence[Query], latest: bool = False) -> list[list[Record]]:
        replies = self._connection.replies(queries, latest, after=self.bookmarks)
        self.bookmarks.update(*(reply.bookmarks for reply in replies))
        return [reply.rows for reply in replies]
