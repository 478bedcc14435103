"""Reading a whole dataset from its edges, which are the truth, and which other Cypher may edit."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from grouprec_graph.core import limits
from grouprec_graph.core.arrays import Flags
from grouprec_graph.core.contents import Contents, Forgotten, Live, Pair
from grouprec_graph.core.errors import ConflictError, quoted
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import NO_TIME, Ratings, Tables, Trust, grouped
from grouprec_graph.store.neo4j import batches, layout
from grouprec_graph.store.neo4j.figures import Properties
from grouprec_graph.store.neo4j.graph import Neo4jGraph
from grouprec_graph.store.neo4j.header import Header

PAGE = 5_000  # nodes
_EDGE_BYTES = {False: 80, True: 400}  # to plan pages by, without and with reviews
_GIVEN = {"title": str, "token": str, "year": int, "live": bool}
_GIVEN |= dict.fromkeys(["tags", "links", "avoidedTags"], list)


@dataclass(frozen=True)
class Snapshot:
    """`contents` leave out the edges that are unsound, and `faults` has a sentence on each."""

    header: Header
    contents: Contents
    users: dict[str, Properties]  # as stored, by id
    items: dict[str, Properties]
    faults: list[str]

    @property
    def keys(self) -> dict[str, int]:
        """The keys of the items that have a usable one."""
        usable = range(self.header.keys)
        by_key = {node["key"]: item for item, node in self.items.items() if node["key"] in usable}
        return {item: int(key) for key, item in by_key.items()}

    def sound(self) -> Contents:
        if self.faults:
            more = len(self.faults) - 1
            raise ConflictError(
                f"{self.faults[0]} Other Cypher made that edge: correct it or delete it."
                + (f" `grouprec-graph verify` lists {more:,} more." if more else "")
            )
        return self.contents


def read(
    graph: Neo4jGraph, text: bool = True, figures: bool = True, scale: Scale | None = None
) -> Snapshot:
    """Without `figures`, users come without them. Ratings are judged by `scale`, if given."""
    faults: list[str] = []
    wanted = layout.USER if figures else ["id", "token", "avoidedTags", "live"]
    users, degrees = {}, []
    edges: dict[str, dict[Pair, tuple[Any, Any]]] = defaultdict(dict)
    for user, values, degree, found in sorted(_rows(graph, "users", wanted), key=lambda r: r[0]):
        users[user] = _node(wanted, values)
        degrees.append(degree)
        for kind, other, weight, live in found:
            if fault := _edge_fault(kind, (user, other), weight, edges[kind]):
                faults.append(f"The {kind} edge from {quoted(user)} to {quoted(other)} {fault}.")
            else:
                edges[kind][user, other] = weight, live
    rows = sorted(_rows(graph, "items", layout.ITEM), key=lambda row: row[0])
    items = {item: _node(layout.ITEM, values) for item, values in rows}
    scale = scale or graph.summary.scale
    ratings = _Ratings(list(users), list(items), scale, faults).read(graph, degrees, text)
    groups, [[dictionary, forgotten, source]] = graph.groups(), graph.run("snapshot/marker")

    def column(nodes: dict[str, Properties], name: str, kind: Callable[[Any], Any]) -> Any:
        return {one: kind(node[name]) for one, node in nodes.items() if node[name] is not None}

    def weights(kind: str) -> dict[Pair, float]:
        return {pair: float(weight) for pair, (weight, _) in sorted(edges[kind].items())}

    tables = Tables(
        list(users),
        list(items),
        ratings,
        scale,
        Trust.of(list(users), weights("TRUSTS")),
        column(items, "title", str),
        column(items, "tags", tuple),
        {group.name: group.members for group in groups},
        years=column(items, "year", int),
        links=column(items, "links", tuple),
        seen=grouped(edges["SEEN"]),
        avoided_items=grouped(edges["AVOIDS"]),
        avoided_tags=column(users, "avoidedTags", tuple),
    )
    contents = Contents(
        tables,
        {group.name: group.history for group in groups if group.history},
        dictionary,
        column(users, "token", str),
        weights("ASKED"),
        grouped(edges["INVITED_TO"]),
        Live(
            frozenset(column(users, "live", bool)),
            frozenset(column(items, "live", bool)),
            frozenset(pair for pair, (_, live) in edges["TRUSTS"].items() if live),
        ),
        Forgotten(frozenset(forgotten or ())),
        source,
    )
    return Snapshot(graph.header, contents, users, items, faults)


def _rows(graph: Neo4jGraph, kind: str, properties: list[str]) -> Iterator[list[Any]]:
    after, given = "", {"limit": PAGE, "names": properties, "ends": layout.EDGES}
    while page := graph.run(f"snapshot/{kind}", after=after, **given)[0][0]:
        yield from page
        after = page[-1][0]


def _node(names: list[str], values: list[Any]) -> Properties:
    """A given property that other Cypher has set to another kind of value counts as absent."""
    node = dict(zip(names, values, strict=True))
    for name in node.keys() & _GIVEN.keys():
        if (value := node[name]) is not None and type(value) is not _GIVEN[name]:
            node[name] = None
        elif isinstance(value, list):
            node[name] = list(dict.fromkeys(map(str, value))) or None
    return node


def _edge_fault(kind: str, pair: Pair, weight: Any, earlier: dict[Pair, Any]) -> str | None:
    if layout.EDGES[kind] != "RecUser":
        return None
    if pair[0] == pair[1]:
        return "needs two different users"
    if type(weight) not in (int, float) or not 0 <= weight <= 1:
        return "needs a `weight` from 0 to 1"
    return "is there twice" if pair in earlier else None


def _typed(values: Sequence[Any], kinds: set[type], otherwise: Any) -> tuple[Sequence[Any], Flags]:
    """The values with those of any other kind replaced, and which those were."""
    if set(map(type, values)) <= kinds:
        return values, np.zeros(len(values), bool)
    wrong = [type(value) not in kinds for value in values]
    pairs = zip(values, wrong, strict=True)
    return [otherwise if bad else value for value, bad in pairs], np.array(wrong)


class _Ratings:
    def __init__(self, users: list[str], items: list[str], scale: Scale, faults: list[str]) -> None:
        self._users, self._items, self._scale, self._faults = users, items, scale, faults
        self._item_at = {item: at for at, item in enumerate(items)}

    def read(self, graph: Neo4jGraph, degrees: list[int], text: bool) -> Ratings:
        sizes = np.array(degrees, np.int64) * _EDGE_BYTES[text and graph.header.learned]
        pages = [self._page(graph, users, text) for users in batches.slices(sizes)]
        return Ratings.joined(pages)

    def _page(self, graph: Neo4jGraph, users: slice, text: bool) -> Ratings:
        given = {"users": self._users[users], "noTime": int(NO_TIME), "text": text}
        [[page]] = graph.run("snapshot/ratings", **given)
        owners = np.array([users.start + row[0] for row in page], np.int32)
        user = owners.repeat([len(row[1]) for row in page])
        ids, values, times, live, reviews = (
            list(chain.from_iterable(row[at] or () for row in page)) for at in range(1, 6)
        )
        # An item that came after the catalog was read fails here, and the caller starts again.
        item = np.fromiter(map(self._item_at.__getitem__, ids), np.int32, len(ids))
        value = np.array(_typed(values, {int, float}, np.nan)[0], np.float64)
        time, untimely = _typed(times, {int}, NO_TIME)
        review, unreadable = _typed(reviews or [None] * len(ids), {str, type(None)}, None)
        order = np.lexsort((item, user))
        repeated = np.zeros(len(ids), bool)
        repeated[order[1:]] = (np.diff(user[order]) == 0) & (np.diff(item[order]) == 0)
        if any(review):
            unreadable |= [len(one or "") > limits.REVIEW_CHARACTERS for one in review]
        on_scale = (self._scale.low <= value) & (value <= self._scale.high)
        faults = {
            f"needs a `value` on the scale, {self._scale}": ~on_scale,
            "needs an `at` in whole milliseconds, or none": untimely,
            f"needs a `review` of up to {limits.REVIEW_CHARACTERS:,} characters": unreadable,
            "is there twice": repeated,
        }
        for fault, which in faults.items():
            self._faults += [
                f"The RATED edge from {quoted(self._users[user[at]])} to {quoted(ids[at])} {fault}."
                for at in np.flatnonzero(which)
            ]
        ratings = Ratings(
            user,
            item,
            value,
            np.array(time, np.int64),
            [one or None for one in review] if any(review) else None,
            np.array(live, bool),
        )
        return ratings.take(order[~np.any(list(faults.values()), axis=0)[order]])
