"""What it means for two answers to be equal, and for a stored dataset to be sound."""

import struct
from dataclasses import asdict, is_dataclass

import numpy as np
import pytest

from grouprec_graph import GroupRecError
from grouprec_graph.core.graph import approval, lot
from grouprec_graph.core.scale import Scale
from tests.store.plain import Plain

_NODES = """
MATCH (dataset:RecDataset {name: $name})
WITH dataset.generation AS generation, properties(dataset) AS header
RETURN header, COLLECT {
  MATCH (n:RecUser {generation: generation}) WHERE n.id IS NOT NULL
  RETURN [properties(n), [(n)-[edge]->(to) | [type(edge), to.id, properties(edge)]]]
}, COLLECT {
  MATCH (n:RecItem {generation: generation}) WHERE n.id IS NOT NULL RETURN properties(n)
}
"""
_LEFTOVERS = """
WITH COLLECT { MATCH (dataset:RecDataset) RETURN dataset.generation } AS live
MATCH (n:RecUser|RecItem|RecGroup|RecGeneration) WHERE NOT n.generation IN live
RETURN count(n)
"""


def assert_same(got, wanted, where="answer"):
    """Equal, but for the rounding errors of sums."""
    if is_dataclass(wanted):
        assert_same(asdict(got), asdict(wanted), where)
    elif isinstance(wanted, dict):
        assert isinstance(got, dict) and got.keys() == wanted.keys(), (where, got, wanted)
        for key in wanted:
            assert_same(got[key], wanted[key], f"{where}.{key}")
    elif isinstance(wanted, list | tuple):
        assert isinstance(got, list | tuple) and len(got) == len(wanted), (where, got, wanted)
        if got != wanted:
            for at, pair in enumerate(zip(got, wanted, strict=True)):
                assert_same(*pair, f"{where}[{at}]")
    elif isinstance(wanted, float):
        assert got == pytest.approx(wanted, abs=1e-7, nan_ok=True), (where, got, wanted)
    else:
        assert got == wanted, (where, got, wanted)


def outcome(ask, recommender):
    """The answer, or the kind of error in its place."""
    try:
        return ask(recommender)
    except GroupRecError as error:
        return type(error).__name__


def stored(recommender):
    return Plain.of(recommender._stored.tables(text=True))


def leftovers(cypher):
    """How many of our nodes belong to no dataset."""
    return cypher(_LEFTOVERS)[0][0]


def assert_figures_match_edges(cypher, name):
    """Recount every stored figure from the edges alone."""
    [[header, users, items]] = cypher(_NODES, name=name)
    key_of = {item["id"]: item["key"] for item in items}
    assert len(set(key_of.values())) == len(items) == header["items"]
    assert all(key < header["keys"] for key in key_of.values())
    given, trust = {item: [] for item in key_of}, []
    for user, edges in users:
        rated = {to: edge for kind, to, edge in edges if kind == "RATED"}
        assert len(rated) == sum(kind == "RATED" for kind, *_ in edges), "a pair has two edges"
        trust += [(user["id"], to) for kind, to, _ in edges if kind == "TRUSTS"]
        for item, edge in rated.items():
            given[item].append(edge["value"])
        _check_user(user, sorted((key_of[item], edge) for item, edge in rated.items()))
    scale = Scale(header["low"], header["high"])
    for item in items:
        values = given[item["id"]]
        figures = [len(values), float(sum(values)), approval(np.array(values), scale).sum()]
        assert_same([item["raters"], item["total"], item["approval"]], figures, item["id"])
    lots = {user["id"]: user.get("lot") for user, _ in users}
    assert all(lots[user] == lot(user) for edge in trust for user in edge)
    assert len(set(trust)) == len(trust) == header["trust"]
    assert (header["users"], header["ratings"]) == (len(users), sum(map(len, given.values())))
    assert header["total"] == pytest.approx(sum(map(sum, given.values())), abs=1e-6)


def _check_user(user, rated):
    values = [edge["value"] for _, edge in rated]
    assert user["profile"] == b"".join(struct.pack("<Id", key, e["value"]) for key, e in rated)
    assert user["ratings"] == len(values)
    assert_same(user.get("mean"), sum(values) / len(values) if values else None, user["id"])
    read = np.frombuffer(user["inferred"], "<f8").tolist() if "inferred" in user else values
    for one, (_, edge) in zip(read, rated, strict=True):
        assert "review" in edge or one == edge["value"]
    minutes = [edge["at"] // 60_000 if "at" in edge else -(2**31) for _, edge in rated]
    timed = any("at" in edge for _, edge in rated)
    assert user.get("times") == (struct.pack(f"<{len(rated)}i", *minutes) if timed else None)
    assert user.get("latest") == (max(minutes) if timed else None)
