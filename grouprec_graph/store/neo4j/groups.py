"""Saved groups and their history, to and from the graph."""

from collections.abc import Sequence

from grouprec_graph.core.errors import not_found
from grouprec_graph.results import Evening, Group
from grouprec_graph.store.neo4j.connection import Run
from grouprec_graph.store.neo4j.graph import Neo4jGraph


def read_groups(graph: Neo4jGraph, names: Sequence[str] | None = None) -> list[Group]:
    """Those of these groups that exist, or all groups, sorted by name."""
    names = graph.run("group_names")[0][0] if names is None else names
    groups = []
    for name, members, choices, attendances in graph.run("groups", groups=list(names)):
        choices.sort(key=lambda row: row[0] if type(row[0]) is int else 0)
        history = {at: Evening(item, title, time, {}) for at, item, title, time in choices}
        for evening, user, served in sorted(attendances, key=lambda row: row[1]):
            if evening in history:  # other Cypher may have deleted the choice
                history[evening].served[user] = served
        groups.append(Group(name, sorted(set(members)), list(history.values())))
    return sorted(groups, key=lambda group: group.name)


def read_group(graph: Neo4jGraph, name: str) -> Group:
    if found := read_groups(graph, [name]):
        return found[0]
    raise not_found("group", name, graph.run("group_names")[0][0], graph.summary.where)


def add_evenings(run: Run, group: str, evenings: Sequence[Evening]) -> None:
    rows = [
        {"group": group, "item": one.item, "at": one.at, "served": list(one.served.items())}
        for one in evenings
    ]
    run("write/evenings", evenings=rows)
