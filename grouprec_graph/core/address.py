"""Where a Neo4j server is, and how to sign in to it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Address:
    """A `database` of None means the server's default. The password stays out of `repr`.

    >>> Address("bolt://127.0.0.1:7687", password="secret")
    Address(uri='bolt://127.0.0.1:7687', username='neo4j', database=None)
    """

    uri: str
    username: str = "neo4j"
    password: str = field(default="", repr=False)
    database: str | None = None
    variables: str = field(default="NEO4J", repr=False)  # how those that set it begin, for errors
