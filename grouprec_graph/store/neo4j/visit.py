"""The reads of one question, and what they show about commits that were under way."""

from collections.abc import Hashable, Sequence
from typing import Any

from neo4j import Record

from grouprec_graph.store.neo4j.connection import Connection, Query


class Visit:
    """A `Run` that keeps the marks of its replies. With `latest`, it asks a cluster's leader."""

    def __init__(self, connection: Connection, latest: bool = False) -> None:
        self._connection, self._latest = connection, latest
        self.marks: set[Hashable] = set()

    def __call__(self, name: str, /, **parameters: Any) -> list[Record]:
        return self.together([(name, parameters)])[0]

    def together(self, queries: Sequence[Query]) -> list[list[Record]]:
        replies = self._connection.replies(queries, self._latest)
        self.marks.update(reply.mark for reply in replies)
        return [reply.rows for reply in replies]
