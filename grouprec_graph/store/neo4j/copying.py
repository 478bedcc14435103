"""Reading what a copy in memory holds: all of it, page by page, or what has changed."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from grouprec_graph.core.graph import Marks
from grouprec_graph.core.tables import Trust
from grouprec_graph.store.memory import MemoryGraph
from grouprec_graph.store.memory.catalog import Catalog, Item
from grouprec_graph.store.memory.ragged import Ragged
from grouprec_graph.store.neo4j import profiles
from grouprec_graph.store.neo4j.graph import Neo4jGraph

type Row = list[Any]  # a user's starts with their id, profile, times and marks


def _rows(graph: Neo4jGraph, name: str, limit: int) -> list[Row]:
    """Sorted by the id that each starts with."""

    def pages() -> Iterator[list[Row]]:
        after = ""
        while page := graph.run(f"copy/{name}", after=after, limit=limit)[0][0]:
            yield page
            after = page[-1][0]

    return sorted(chain.from_iterable(pages()))


def _item(row: Row) -> Item:
    name, key, title, tags, year = row
    return Item(key, name, title, tags or (), year)


def whole(graph: Neo4jGraph) -> MemoryGraph:
    users = _rows(graph, "users", 5_000)
    position = {row[0]: at for at, row in enumerate(users)}
    edges = [
        (at, position[other], weight)
        for at, row in enumerate(users)
        for other, weight in sorted(row[4])
    ]
    truster, trustee, weight = np.array(edges).reshape(-1, 3).T
    trust = Trust(truster.astype(np.int32), trustee.astype(np.int32), weight.copy())
    people = profiles.unpack(list(position), [row[1] for row in users], graph.summary.keys)
    minutes = [np.empty(0, np.int32), *(profiles.minutes(*row[1:3]) for row in users)]
    ratings = Ragged(people.counts, people.item, people.value, np.concatenate(minutes))
    catalog = Catalog(map(_item, _rows(graph, "items", 20_000)), graph.summary.keys)
    copy = MemoryGraph(graph.summary, list(position), ratings, catalog, trust)
    copy.marks = {row[0]: Marks(*row[3]) for row in users if any(row[3])}
    copy.groups = {group.name: group for group in graph.groups()}
    return copy


def changes(graph: Neo4jGraph, since: int, groups: int) -> Callable[[MemoryGraph], None]:
    """Read what has changed since a revision. The result applies it to a copy of that revision.

    That copy has so many `groups`. A deleted group leaves no trace but in their number.
    """
    [[users, items, touched, all_groups]] = graph.run("copy/changes", since=since)
    people = profiles.unpack(
        [row[0] for row in users], [row[1] for row in users], graph.summary.keys
    )
    minutes = [profiles.minutes(*row[1:3]) for row in users]
    trust = [(dict(given), dict(got)) for *_, given, got in users]
    changed = {group.name: group for group in graph.groups(touched)} if touched else {}
    names = graph.group_names() if touched or all_groups != groups else None

    def apply(copy: MemoryGraph) -> None:
        copy.update(graph.summary, [*map(_item, items)], people, minutes, trust)
        for user, _, _, marks, *_ in users:
            copy.marks.pop(user, None)
            copy.marks |= {user: Marks(*marks)} if any(marks) else {}
        if names is not None:
            copy.groups = {name: changed.get(name) or copy.group(name) for name in names}

    return apply
