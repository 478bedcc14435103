"""What an operator has added to our nodes: labels, properties and edges. No load loses them."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from grouprec_graph.store.neo4j import batches, layout
from grouprec_graph.store.neo4j.connection import Run
from grouprec_graph.store.neo4j.lease import Lease

_ENDS = layout.EDGES | {"RATED": "RecItem", "ATTENDED": "RecGroup", "CHOSE": "RecItem"}
_STARTS = dict.fromkeys(_ENDS, "RecUser") | {"CHOSE": "RecGroup"}
_OURS: dict[str, list[str]] = {kind: [] for kind in _ENDS} | {
    "RecUser": [*layout.USER, "generation", "changed"],
    "RecItem": [*layout.ITEM, "generation", "changed"],
    "RecGroup": ["id", "generation", "evenings", "changed"],
    "RATED": ["value", "at", "review", "live"],
    "TRUSTS": ["weight", "live"],
    "ASKED": ["weight"],
    "CHOSE": ["evening", "at"],
    "ATTENDED": ["evening", "served"],
}
_NAMES = {"RecUser": "user_names", "RecItem": "item_names", "RecGroup": "group_names"}
LABELS = tuple(_NAMES)

type Name = tuple[str, str]  # a node's label and id


class _Node(NamedTuple):
    label: str
    id: str
    element: str


def _nodes(run: Run, generation: int, names: Iterable[Name]) -> Iterator[list[_Node]]:
    for some in batches.cut(names):
        ids = {label: [one for own, one in some if own == label] for label in _NAMES}
        yield [_Node(*row) for row in run("additions/nodes", generation=generation, ids=ids)[0][0]]


def _find(run: Run, generation: int, names: Iterable[Name]) -> Iterator[Any]:
    given = {"generation": generation, "ours": _OURS, "starts": _STARTS, "ends": _ENDS}
    for nodes in _nodes(run, generation, names):
        yield from run("additions/find", nodes=list(map(list, nodes)), **given)


def bearers(run: Run, generation: int, names: Iterable[Name]) -> set[Name]:
    """Those of these nodes that have anything of the operator's."""
    return {(label, name) for (label, name, _), *_ in _find(run, generation, names)}


def move(lease: Lease) -> None:
    """Move them from the dataset's replaced generations to its present one. It can be resumed."""
    read = lease.connection.read_latest
    for [old] in read("additions/replaced", dataset=lease.dataset):
        if lease.header:
            _move(lease, old, lease.header.generation)
        lease.write(partial(_send, "moved", generation=old))


def _send(name: str, run: Run, **parameters: Any) -> None:
    run(f"additions/{name}", **parameters)


def _move(lease: Lease, old: int, new: int) -> None:
    read = lease.connection.read_latest
    names = (
        (label, one)
        for label, statement in _NAMES.items()
        for one in read(statement, generation=old, holding="")[0][0]
    )
    found: list[Any] = [(_Node(*node), *rest) for node, *rest in _find(read, old, names)]
    edges = {edge: rest for *_, own in found for edge, *rest in own}
    involved = [row[0] for row in found] + [_Node(*end) for *_, end in edges.values() if end]
    element = {(node.label, node.id): node.element for node in involved}
    successor = {
        element[node.label, node.id]: node.element
        for nodes in _nodes(read, new, element)
        for node in nodes
    }
    moves = [
        {"old": node.element, "new": successor[node.element], "labels": labels, "names": names}
        for node, labels, names, _ in found
        if node.element in successor and (labels or names)
    ]
    rows = [
        {"edge": edge, "names": names}
        | {"source": successor.get(source, source), "target": successor.get(target, target)}
        for edge, (source, target, names, _) in edges.items()
    ]
    for some in batches.cut(moves, lambda _: batches.BYTES // 1_000):  # of unknown size
        lease.write(partial(_send, "move_nodes", nodes=some))
    for some in batches.cut(row for row in rows if row["names"] is None):
        lease.write(partial(_send, "move_edges", edges=some))
    for some in batches.cut(row for row in rows if row["names"]):
        lease.write(partial(_send, "copy_properties", edges=some))
