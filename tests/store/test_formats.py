"""Every format stays readable, and a newer one stays untouched.

The files in `fixtures` stand for users' data. Never make them anew.
"""

import json
import secrets
from pathlib import Path

import pytest

from grouprec_graph import ConflictError, UnavailableError
from grouprec_graph.results import Evening
from grouprec_graph.store.neo4j.connection import statement
from tests.store import plain, test_additions
from tests.store.checks import assert_figures_match_edges, assert_same, stored
from tests.store.fixtures import database_at

FORMAT_1 = Path(__file__).parent.parent / "fixtures/format-1"
FORMAT_2 = FORMAT_1.with_name("format-2")
NODES = """
MATCH (n:RecDataset|RecGeneration|RecUser|RecItem|RecGroup {generation: $generation})
RETURN elementId(n) AS node, properties(n), COUNT { (n)--() } ORDER BY node
"""


def put_raw(cypher, name, version):
    """Write the fixture's nodes and edges as they are, under a new name and generation."""
    file = (FORMAT_1 if version == 1 else FORMAT_2) / "stored.json"
    graph = json.loads(file.read_text(encoding="utf-8"))
    own = {"name": name, "dataset": name, "generation": secrets.randbits(34), "format": version}

    def value(key, raw):
        return bytes.fromhex(raw["hex"]) if isinstance(raw, dict) else own.get(key, raw)

    nodes = [{key: value(key, raw) for key, raw in n["properties"].items()} for n in graph["nodes"]]
    steps = [
        f"CREATE (n{at}:{node['label']}) SET n{at} = $nodes[{at}]"
        for at, node in enumerate(graph["nodes"])
    ] + [
        f"CREATE (n{edge['from']})-[e{at}:{edge['type']}]->(n{edge['to']}) SET e{at} = $edges[{at}]"
        for at, edge in enumerate(graph["edges"])
    ]
    for line in (*graph["schema"], "CALL db.awaitIndexes()"):
        cypher(line)
    cypher("\n".join(steps), nodes=nodes, edges=[edge["properties"] for edge in graph["edges"]])
    return own["generation"]


@pytest.mark.parametrize("kind", ["stored", "export"])
def test_format_1_opens(database, cypher, name, kind):
    if kind == "stored":
        put_raw(cypher, name, 1)
    else:
        database.restore(FORMAT_1 / "export", name)
    data, opened = plain.club(), database.open(name)
    more = {"titles": {"007": "Dr. No (1962)"}, "tags": {"007": ("Spy", "Thriller")}}
    data.append(plain.Plain(trust={("Zoë", "ben"): 0.5}, **more))
    data.times = {("ana", "heat"): 1_700_000_000_000, ("cleo", "jaws"): 1_700_000_001_234}
    data.reviews = {("ana", "heat"): "dull", ("cleo", "jaws"): "Superb, a café classic"}
    assert stored(opened) == data
    evening = Evening("up", None, 1_700_000_500_000, {"ana": 0.5, "ben": 1.0})
    assert opened.group("friday").history == [evening]
    for route in (opened, database.open(name, in_memory=True)):
        assert_same(route.recommend(["ana", "Zoë"]), data.in_memory().recommend(["ana", "Zoë"]))
    read = opened._read(lambda graph: graph.inferences(["cleo"], graph.keys(["jaws"])["jaws"]))
    assert read["cleo"].rating == 4
    opened.rate("Zoë", "brand-new", 2, review="dull", new=True)
    assert_figures_match_edges(cypher, name)


@pytest.mark.parametrize("kind", ["stored", "export"])
def test_format_2_opens(database, cypher, name, kind, tmp_path):
    if kind == "stored":
        put_raw(cypher, name, 2)
    else:
        database.restore(FORMAT_2 / "export", name)
    opened = database.open(name)
    assert opened.verify().problems == []
    held = opened._stored.contents(text=True)
    assert held.tables.links == {"aliens": ("imdb:0090605",)} and held.tokens.keys() == {"ana"}
    assert held.forgotten.among(["ana", "gone"]) == {"gone"}
    opened.export(tmp_path)
    for file in (FORMAT_2 / "export").glob("*.jsonl"):
        assert (tmp_path / file.name).read_bytes() == file.read_bytes()
    assert "1 new" in opened.sync(yes=True).message
    assert stored(opened).ratings == {("ana", "up"): 4, ("dev", "aliens"): 4.5}


@pytest.mark.parametrize("cut", ["write/put_items", "write/header"])
def test_a_migration_keeps_additions_and_can_be_cut_off(
    neo4j_address, database, cypher, name, on_nodes, cut
):
    def fail(text, _):
        if text == statement(cut):
            raise UnavailableError("Gone.")

    put_raw(cypher, name, 1)
    on_nodes(test_additions.ADD)
    on_nodes("SET ana.latest = 'news', ana.token = 'mine', heat.year = 1995, up.year = 'recent'")
    on_nodes("CREATE (ben)-[:RATED {value: 9.0}]->(heat)")
    nodes = "RETURN elementId(ana), elementId(heat)"
    before = on_nodes(nodes)
    failing = database_at(neo4j_address, on_query=fail)
    with failing, pytest.raises(UnavailableError, match="format 1, and must be upgraded"):
        failing.open(name)
    assert on_nodes("RETURN dataset.format") == [[1]]
    opened = database.open(name)
    assert on_nodes(test_additions.READ) == test_additions.ADDED and on_nodes(nodes) == before
    own = "RETURN ana.latest_own, ana.token_own, ana.token, ana.latest, up.year_own"
    assert on_nodes(own) == [["news", "mine", None, 1_700_000_000 // 60, "recent"]]
    assert opened.verify().count == 1
    on_nodes("MATCH (ben)-[unsound:RATED]->(heat) DELETE unsound")
    assert opened.verify().ok and opened._stored.tables(text=False).years == {"heat": 1995}


def test_a_newer_format_is_refused_untouched(database, cypher, names, tmp_path):
    name, tables = names(), plain.club().tables()
    database.load(tables, name)
    early, replica = database.open(name), database.open(name, in_memory=True)
    database.drop(name)
    generation, unfinished = put_raw(cypher, name, 3), put_raw(cypher, f"{name}-gone", 3)
    cypher("MATCH (dataset:RecDataset {name: $name}) DELETE dataset", name=f"{name}-gone")
    before = [cypher(NODES, generation=one) for one in (generation, unfinished)]
    try:
        for attempt in [
            lambda: database.open(name),
            lambda: database.load(tables, name, replace=True),
            lambda: database.create(name, (1, 5)),
            lambda: database.restore(FORMAT_1 / "export", name, replace=True),
            lambda: database.drop(name),
            lambda: early.recommend(["ana"]),
            lambda: replica.recommend(["ana"]),
            lambda: early.append(tables),
            lambda: early.rate("ana", "up", 3),
            lambda: early.forget("ana"),
            lambda: early.export(tmp_path),
            early.refresh,
        ]:
            with pytest.raises(ConflictError, match=r"format 3.*Upgrade"):
                attempt()
        database.load(tables, names())  # which sweeps
        assert [one.format for one in database.datasets() if one.name == name] == [3]
        assert [cypher(NODES, generation=one) for one in (generation, unfinished)] == before
    finally:
        cypher("MATCH (n) WHERE n.generation IN $all DETACH DELETE n", all=[generation, unfinished])
