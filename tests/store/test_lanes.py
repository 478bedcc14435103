"""A load writes edges in two lanes."""

import random

import pytest
from neo4j.exceptions import TransientError

from grouprec_graph import UnavailableError
from grouprec_graph.store.neo4j import generation
from grouprec_graph.store.neo4j.connection import statement
from tests.store import plain
from tests.store.checks import assert_figures_match_edges, leftovers, stored
from tests.store.fixtures import database_at
from tests.store.plain import generated


@pytest.fixture(autouse=True)
def many_batches(monkeypatch):
    monkeypatch.setattr(generation, "BATCH", 20)


def test_lanes_that_share_nodes_write_each_edge_once(neo4j_address, cypher, name, monkeypatch):
    monkeypatch.setattr(generation, "BATCH", 2_000)
    rng, batches, lanes = random.Random(0), [], set()
    pairs = [(f"u{rng.randrange(2000)}", f"i{rng.randrange(1000)}") for _ in range(20_000)]
    data = plain.Plain(ratings={pair: rng.randint(1, 5) for pair in pairs})

    def listen(text, parameters):
        lanes.add(parameters.get("lane"))
        if text == statement("load/ratings"):
            batches.append(len(parameters["from"]))

    with database_at(neo4j_address, on_query=listen) as database:
        database.load(data.tables(), name)
        assert stored(database.open(name)).ratings == data.ratings
    assert sum(batches) == len(data.ratings) and {"main", "second"} <= lanes
    assert_figures_match_edges(cypher, name)


def test_after_a_retry_the_load_keeps_to_one_lane(neo4j_address, name):
    data, lanes, failed = generated(), [], []

    def listen(_, parameters):
        if "lane" in parameters:
            lanes.append(parameters["lane"])
        if parameters.get("name") == "commit" and not failed:
            failed.append(True)
            raise TransientError

    with database_at(neo4j_address, on_query=listen) as database:
        database.load(data.tables(), name)
        assert stored(database.open(name)) == data
    assert failed and lanes[-10:] == ["main"] * 10


def test_a_failure_in_one_lane_leaves_the_old_data(neo4j_address, club, name, database, cypher):
    def listen(_, parameters):
        if parameters.get("lane") == "second":
            raise UnavailableError("Gone.")

    with database_at(neo4j_address, on_query=listen) as failing, pytest.raises(UnavailableError):
        failing.load(generated().tables(), name, replace=True)
    assert stored(club) == plain.club()
    database.drop(name)
    assert leftovers(cypher) == 0
