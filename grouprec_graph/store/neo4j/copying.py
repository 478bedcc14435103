"""Reading a whole dataset out of Neo4j, page by page."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from grouprec_graph.core.contents import Contents
from grouprec_graph.core.errors import ConflictError, quoted
from grouprec_graph.core.graph import People
from grouprec_graph.core.tables import NO_TIME, Ratings, Tables, Trust
from grouprec_graph.store.memory.catalog import Item
from grouprec_graph.store.neo4j import profiles
from grouprec_graph.store.neo4j.graph import Neo4jGraph
from grouprec_graph.store.neo4j.groups import read_groups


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


def _read_ratings(graph: Neo4jGraph, users: list[str], items: list[Item], text: bool) -> Ratings:
    """From the edges, which alone hold times and reviews."""
    user_at = {user: at for at, user in enumerate(users)}
    item_at = np.zeros(graph.summary.keys, np.int32)
    item_at[[item.key for item in items]] = np.arange(len(items))
    kinds = np.int32, np.int32, np.float64, np.int64
    columns: list[list[Any]] = [[np.empty(0, kind)] for kind in kinds]
    reviews: list[str | None] = []
    for page in _pages(graph, "ratings", 1_000, noTime=int(NO_TIME), text=text):
        ids, *lists, texts = zip(*page, strict=True)
        owners = [[user_at[user]] * len(keys) for user, keys in zip(ids, lists[0], strict=True)]
        for column, parts, kind in zip(columns, [owners, *lists], kinds, strict=True):
            column.append(np.fromiter(chain.from_iterable(parts), kind))
        reviews += chain.from_iterable(filter(None, texts))
    user, key, value, time = map(np.concatenate, columns)
    known = time if (time != NO_TIME).any() else None
    ratings = Ratings(user, item_at[key], value, known, reviews if any(reviews) else None)
    ratings = ratings.take(np.lexsort((ratings.item, ratings.user)))
    for at in np.flatnonzero((np.diff(ratings.user) == 0) & (np.diff(ratings.item) == 0)):
        raise ConflictError(
            f"User {quoted(users[ratings.user[at]])} has several RATED edges to item "
            f"{quoted(items[ratings.item[at]].id)}, made by other Cypher. Keep one for each pair."
        )
    return ratings


def read_contents(graph: Neo4jGraph, text: bool = True) -> Contents:
    items, (people, trust), groups = read_items(graph), read_users(graph), read_groups(graph)
    users = list(people.names)
    tables = Tables(
        users,
        [item.id for item in items],
        _read_ratings(graph, users, items, text),
        graph.summary.scale,
        trust,
        {item.id: item.title for item in items if item.title},
        {item.id: tuple(item.tags) for item in items if item.tags},
        {group.name: group.members for group in groups},
    )
    history = {group.name: group.history for group in groups if group.history}
    return Contents(tables, history, graph.run("dictionary")[0][0] if text else None)
