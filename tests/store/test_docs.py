"""The docs' examples run, and the docs name all that the graph holds."""

import json
import re
from pathlib import Path

from grouprec_graph.cli.demo import CLUB, TABLES
from grouprec_graph.readers import read_files
from tests.store.checks import stored
from tests.store.fixtures import environment

ROOT = Path(__file__).parent.parent.parent
GRAPH = (ROOT / "docs/graph.md").read_text(encoding="utf-8")


def test_the_queries_to_try(database, cypher, name):
    database.load(read_files(*(CLUB / f"{table}.csv" for table in TABLES)), name)
    queries = re.findall(r"```cypher\n(.*?)```", GRAPH, re.DOTALL)
    assert queries
    for query in queries:
        rows = cypher(query.replace("'demo'", "$name"), name=name)
        assert rows and all(None not in row for row in rows)


def test_every_property_is_described():
    raw = json.loads((ROOT / "tests/fixtures/format-2/stored.json").read_text(encoding="utf-8"))
    for part in raw["nodes"] + raw["edges"]:
        for word in (part.get("label") or part["type"], *part["properties"]):
            assert f"`{word}`" in GRAPH


def test_the_first_writes(neo4j_address, database, name, monkeypatch):
    for variable, value in environment(neo4j_address).items():
        monkeypatch.setenv(variable, value)
    page = (ROOT / "docs/live-data.md").read_text(encoding="utf-8")
    [example] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(example.replace('"club"', repr(name)), {})
    assert stored(database.open(name)).ratings == {("ana", "up"): 4.5}
