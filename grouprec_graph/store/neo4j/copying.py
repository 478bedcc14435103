"""Reading what a copy in memory holds, page by page."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from grouprec_graph.core.graph import People
from grouprec_graph.core.tables import Trust
from grouprec_graph.store.memory.catalog import Item
from grouprec_graph.store.neo4j import profiles
from grouprec_graph.store.neo4j.graph import Neo4jGraph


def _pages(graph: Neo4jGraph, name: str, limit: int, **more: Any) -> Iterator[list[list[Any]]]:
    """Pages of rows that start with an id."""
    after = ""
    while page := graph.run(f"copy/{name}", after=after, limit=limit, **more)[0][0]:
        yield page
        after = page[-1][0]


def as_item(row: list[Any]) -> Item:
    name, key, title, tags = row
    return Item(key, name, title, tags or ())


def read_items(graph: Neo4jGraph) -> list[Item]:
    """The catalog, sorted by id."""
    return [as_item(row) for row in sorted(chain.from_iterable(_pages(graph, "items", 20_000)))]


def read_users(graph: Neo4jGraph) -> tuple[People, Trust]:
    """Everyone, sorted by id, with their packed ratings; and the trust between them."""
    rows = sorted(chain.from_iterable(_pages(graph, "users", 5_000)))
    position = {row[0]: at for at, row in enumerate(rows)}
    edges = [
        (at, position[other], weight)
        for at, row in enumerate(rows)
        for other, weight in sorted(row[2])
    ]
    truster, trustee, weight = np.array(edges).reshape(-1, 3).T
    people = profiles.unpack(list(position), [row[1] for row in rows], graph.summary.keys)
    return people, Trust(truster.astype(np.int32), trustee.astype(np.int32), weight.copy())
