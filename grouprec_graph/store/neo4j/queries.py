"""An owner's own graph as a source: read-only queries that return our columns."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from typing import Any

import neo4j
from neo4j.exceptions import ClientError
from neo4j.graph import Entity, Path

from grouprec_graph.core import limits
from grouprec_graph.core.address import Address
from grouprec_graph.core.errors import InputError
from grouprec_graph.core.progress import Progress
from grouprec_graph.core.read_options import ReadOptions
from grouprec_graph.core.tables import Tables
from grouprec_graph.store.neo4j.connection import Connection
lazy from grouprec_graph.readers.rows import Stream, read_rows

SECONDS = 6 * 3600.0  # for all the queries together; they hold no lock
_SOURCE = "GROUPREC_GRAPH_SOURCE"
_PLAIN = frozenset([str, int, float, bool, type(None)])

type Login = tuple[str | None, str | None]  # for another server


@dataclass(frozen=True)
class Queries:
    """What is stored with a dataset for `sync`. It holds no credentials."""

    texts: dict[str, str]  # by kind of table: "ratings", and maybe "trust" and "items"
    options: ReadOptions
    uri: str | None = None  # of another server than the dataset's
    database: str | None = None

    def __post_init__(self) -> None:
        for kind, text in ({"ratings": None} | self.texts).items():
            if not (isinstance(text, str) and text.strip()):
                raise InputError(f"`{kind}_query=` needs a Cypher query.")
            limits.check(f"characters in the {kind} query", len(text), limits.QUERY_CHARACTERS)

    def to_json(self) -> str:
        """Without the scale, which is the dataset's."""
        options = replace(self.options, scale=None, columns=dict(self.options.columns))
        return json.dumps(asdict(replace(self, options=options)), default=float, sort_keys=True)

    @classmethod
    def from_json(cls, text: str) -> Queries:
        try:
            stored = json.loads(text)
            return cls(**stored | {"options": ReadOptions(**stored["options"])})
        except ValueError, TypeError, KeyError, RecursionError:
            raise InputError("The dataset's stored queries are damaged. Load it again.") from None

    def read(self, own: Connection, login: Login, progress: Progress) -> Tables:
        """Run them in one transaction, which is rolled back."""
        with (
            closing(self._connect(own, login)) as connection,
            connection.session(neo4j.READ_ACCESS) as session,
            progress.task("Running the queries"),
        ):
            transaction = session.begin_transaction(timeout=SECONDS)
            streams = (_stream(transaction, kind, text) for kind, text in self.texts.items())
            return read_rows(streams, self.options)

    def _connect(self, own: Connection, login: Login) -> Connection:
        """The password of the dataset's server is never sent to another."""
        if self.uri is None:
            return own.to_database(self.database)
        username = login[0] or os.environ.get(f"{_SOURCE}_USERNAME") or "neo4j"
        password = login[1] or os.environ.get(f"{_SOURCE}_PASSWORD", "")
        return Connection(Address(self.uri, username, password, self.database, _SOURCE))


def _stream(transaction: neo4j.Transaction, kind: str, text: str) -> Stream:
    name = f"The {kind} query"

    def rows(result: neo4j.Result) -> Iterator[Sequence[Any]]:
        try:
            for row in result:
                yield row if _PLAIN.issuperset(map(type, row)) else [_cell(name, c) for c in row]
        except ClientError as error:
            raise _failed(name, error) from None

    try:
        if transaction.run(f"EXPLAIN {text}").consume().query_type != "r":
            raise InputError(f"{name} would change the database. It may only read.")
        result = transaction.run(text)
        return kind, name, list(result.keys()), rows(result)
    except ClientError as error:
        raise _failed(name, error) from None


def _failed(name: str, error: ClientError) -> Exception:
    if not error.code.startswith(("Neo.ClientError.Statement", "Neo.ClientError.Procedure")):
        return error
    return InputError(f"{name} failed. Neo4j said: {str(error.message).partition('\n')[0][:300]}")


def _cell(name: str, value: Any) -> Any:
    if isinstance(value, neo4j.time.DateTime | neo4j.time.Date):
        return value.to_native().isoformat()
    if type(value) is list:
        return [_cell(name, one) for one in value if one is not None]
    if isinstance(value, Entity | Path | dict):
        raise InputError(f"{name} returns whole nodes, edges or maps. Return their properties.")
    return value
