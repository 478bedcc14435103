"""A load writes its batches two at a time."""

import random
from itertools import count

import pytest
from neo4j.exceptions import TransientError

from grouprec_graph import UnavailableError
from grouprec_graph.core import limits
from grouprec_graph.store.neo4j import batches
from grouprec_graph.store.neo4j.connection import statement
from tests.store import plain
from tests.store.checks import assert_figures_match_edges, leftovers, stored
from tests.store.fixtures import database_at
from tests.store.plain import generated


@pytest.fixture(autouse=True)
def many_batches(monkeypatch):
    monkeypatch.setattr(batches, "ROWS", 20)


def test_batches_that_share_nodes_write_each_edge_once(database, cypher, name, monkeypatch):
    monkeypatch.setattr(batches, "ROWS", 2_000)
    rng = random.Random(0)
    pairs = [(f"u{rng.randrange(2000)}", f"i{rng.randrange(1000)}") for _ in range(20_000)]
    data = plain.Plain(ratings={pair: rng.randint(1, 5) for pair in pairs})
    database.load(data.tables(), name)
    assert stored(database.open(name)).ratings == data.ratings
    assert_figures_match_edges(cypher, name)


def test_a_batch_that_is_retried_is_written_once(neo4j_address, name):
    data, heard, renewals = generated(), [], count()

    def listen(text, _):
        heard.append(text)
        renewing = text == statement("lease/renew") and statement("load/ratings") in heard
        if renewing and next(renewals) == 0:
            raise TransientError

    with database_at(neo4j_address, on_query=listen) as database:
        database.load(data.tables(), name)
        assert stored(database.open(name)) == data
    assert next(renewals) > 1


def test_a_failed_batch_leaves_the_old_data(
    neo4j_address, club, name, database, cypher, monkeypatch
):
    def listen(text, _):
        if text == statement("load/ratings"):
            raise UnavailableError("Gone.")

    monkeypatch.setattr(limits, "APPEND_ROWS", 0)  # so that it needs a new generation
    with database_at(neo4j_address, on_query=listen) as failing, pytest.raises(UnavailableError):
        failing.load(generated().tables(), name, replace=True)
    assert stored(club) == plain.club()
    database.drop(name)
    assert leftovers(cypher) == 0
