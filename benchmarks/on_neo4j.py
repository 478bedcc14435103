"""The routes through Neo4j, beside the usual Cypher for the same job on the same server."""

import sys
from functools import cache, partial
from statistics import median
from typing import Any

import neo4j
import pandas as pd

from benchmarks.common import (
    COMMAND,
    WORK,
    database,
    groups,
    header,
    process,
    row,
    seconds,
    server,
    stored,
    tables,
    typical,
)
from grouprec_graph import Recommender
from grouprec_graph.core.tables import Tables
from grouprec_graph.readers import read_files, read_groups

MERGE_RATINGS = """
UNWIND $rows AS row
MERGE (user:BenchUser {id: row.user})
MERGE (item:BenchItem {id: row.item})
MERGE (user)-[rated:RATED]->(item)
SET rated.value = row.value, rated.at = row.at
"""
MERGE_TRUST = """
UNWIND $rows AS row
MERGE (truster:BenchUser {id: row.truster})
MERGE (trustee:BenchUser {id: row.trustee})
MERGE (truster)-[trust:TRUSTS]->(trustee)
SET trust.weight = row.weight
"""
STORE_NORMS = """
MATCH (user:BenchUser)-[rated:RATED]->()
WITH user, sqrt(sum(rated.value ^ 2)) AS norm
SET user.norm = norm
"""
COSINE_NEIGHBORS = """
MATCH (member:BenchUser) WHERE member.id IN $members
WITH collect(member) AS members
WITH members, COLLECT { UNWIND members AS one MATCH (one)-[:RATED]->(item) RETURN item } AS seen
CALL (members) {
  UNWIND members AS member
  CALL (member, members) {
    MATCH (member)-[own:RATED]->()<-[theirs:RATED]-(other)
    WITH other, sum(own.value * theirs.value) AS product
    WHERE NOT other IN members
    RETURN other, product / (member.norm * other.norm) AS cosine ORDER BY cosine DESC LIMIT $k
  }
  MATCH (other)-[rated:RATED]->(item)
  RETURN item, sum(cosine * rated.value) AS score
}
WITH item, score WHERE NOT item IN seen
ORDER BY score DESC LIMIT 10
RETURN item.id, score
"""


@cache
def _driver() -> neo4j.Driver:
    at = server()
    auth = at.username, at.password
    return neo4j.GraphDatabase.driver(at.uri, auth=auth, notifications_min_severity="OFF")


def cypher(statement: str, **parameters: Any) -> list[Any]:
    with _driver().session(database=server().database or "neo4j") as session:
        return list(session.run(statement, parameters))


def clear() -> None:
    for label in ("BenchUser", "BenchItem"):
        cypher(f"CREATE CONSTRAINT IF NOT EXISTS FOR (n:{label}) REQUIRE n.id IS UNIQUE")
        cypher(f"MATCH (n:{label}) CALL (n) {{ DETACH DELETE n }} IN TRANSACTIONS OF 1000 ROWS")


def merge(data: Tables) -> None:
    users, rated, trust = data.users, data.ratings, data.trust
    columns = rated.user.tolist(), rated.item.tolist(), rated.value.tolist()
    ratings = [
        {"user": users[user], "item": data.items[item], "value": value}
        for user, item, value in zip(*columns, strict=True)
    ]
    for one, time in zip(ratings, [] if rated.time is None else rated.time.tolist(), strict=False):
        one["at"] = time
    columns = trust.truster.tolist(), trust.trustee.tolist(), trust.weight.tolist()
    edges = [
        {"truster": users[truster], "trustee": users[trustee], "weight": weight}
        for truster, trustee, weight in zip(*columns, strict=True)
    ]
    for statement, rows in ((MERGE_RATINGS, ratings), (MERGE_TRUST, edges)):
        for start in range(0, len(rows), 10_000):
            cypher(statement, rows=rows[start : start + 10_000])


def load() -> None:
    """Both start from checked tables. The first round warms the server and is left out."""
    header("Data", "Ours, s", "UNWIND and MERGE, s", "Times as fast")
    for name in ("beauty", "ciao"):
        ours, theirs = [], []
        for _ in range(4):
            clear()
            ours.append(seconds(partial(database().load, tables(name), "bench-load")))
            database().drop("bench-load")
            theirs.append(seconds(partial(merge, tables(name))))
        own, other = median(ours[1:]), median(theirs[1:])
        row(name, own, other, other / own)
    clear()


def _for_the_rival(data: Tables) -> None:
    clear()
    merge(data)
    cypher(STORE_NORMS)


def _rival(k: int, members: list[str]) -> list[Any]:
    return cypher(COSINE_NEIGHBORS, members=members, k=k)


def lists() -> None:
    header("Data", "Ours, ms", "All-Cypher, ms", "Times as fast", "With 250 neighbors, ms")
    for name in ("filmtrust", "beauty", "movielens", "ciao"):
        _for_the_rival(tables(name))
        sides = database().open(stored(name)).recommend, partial(_rival, 50), partial(_rival, 250)
        rounds = [[typical(one, groups(tables(name), 100)) for one in sides] for _ in range(5)]
        own, other, wide = map(median, zip(*rounds[2:], strict=True))
        row(name, own, other, other / own, wide)
    clear()


def quality() -> None:
    """The all-Cypher query's lists beside ours, on the dataset where it is the faster."""
    recommender, split = Recommender.from_tables(tables("beauty")), WORK / "split"
    recommender.evaluate(methods=["popular"], count=2000, write_splits=split)
    _for_the_rival(read_files(split / "train.csv"))
    asked, theirs = read_groups(split / "groups.csv"), {}
    for k in (50, 250):
        rows = [(name, item) for name in asked for item, _ in _rival(k, list(asked[name]))]
        theirs[f"All-Cypher, {k} neighbors"] = pd.DataFrame(rows, columns=["group", "item"])
    found = recommender.evaluate(methods=["blend"], count=2000, lists=theirs)
    header("Beauty", "nDCG@10")
    for label in ("blend", *theirs):
        row(label, found.figure("lists", label, "nDCG").value)
    clear()


def command() -> None:
    header("Whole process", "Ours, s", "Imports alone, s", "Ours / imports")
    dataset, asked = stored("filmtrust"), groups(tables("filmtrust"), 9)
    recommend = [[COMMAND, "recommend", *group, "--dataset", dataset] for group in asked]
    for label, lines, imports in (
        ("`recommend`", recommend, "neo4j, scipy.sparse"),
        ("`--help`", [[COMMAND, "--help"]] * 15, "typer, rich.console"),
    ):
        floor = [sys.executable, "-c", f"import {imports}"]
        pairs = [(process(line)[0], process(floor)[0]) for line in lines]
        own, other = (median(side) for side in zip(*pairs, strict=True))
        row(label, own, other, own / other)
