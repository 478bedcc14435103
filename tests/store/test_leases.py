"""A client that is suspended holds up nobody for long, and finds its work rolled back."""

import signal
import time

import pytest

from grouprec_graph import ConflictError
from grouprec_graph.core.progress import SILENT
from grouprec_graph.store.neo4j import lease
from grouprec_graph.store.neo4j.connection import statement
from tests.store import child, plain
from tests.store.checks import assert_figures_match_edges, leftovers, stored
from tests.store.fixtures import database_at
from tests.store.plain import generated

LAPSE = "MATCH (lease:RecLease {dataset: $name}) SET lease.until = 0"
UNTIL = "MATCH (lease:RecLease {dataset: $name}) RETURN lease.until"


def test_a_lease_is_renewed_and_given_back(club, cypher, name, monkeypatch):
    monkeypatch.setattr(lease, "SECONDS", 0.5)
    with lease.Lease(club._stored.connection, name, SILENT):
        seen = set()
        while len(seen) < 3:
            seen.add(cypher(UNTIL, name=name)[0][0])
            time.sleep(0.05)
    assert cypher(UNTIL, name=name) == []


@pytest.mark.parametrize("other", ["write", "load", "nothing"])
def test_a_lease_that_lapses(
    neo4j_address, database, club, cypher, name, monkeypatch, either_way, other
):
    """It is lost only if someone else has gone on meanwhile."""
    monkeypatch.setattr(lease, "SECONDS", 600)
    wanted = generated() if other == "nothing" else plain.club()

    def listen(text, _):
        if text == statement("snapshot/marker"):
            cypher(LAPSE, name=name)
            if other == "write":
                club.unrate("ana", "heat")
                wanted.unrate([("ana", "heat")])
            elif other == "load":
                club.refresh()

    with database_at(neo4j_address, on_query=listen) as slow:
        if other == "nothing":
            slow.load(generated().tables(), name, replace=True)
        else:
            with pytest.raises(ConflictError, match="rolled back"):
                slow.load(generated().tables(), name, replace=True)
    assert stored(club).ratings == wanted.ratings and leftovers(cypher) == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("action", "point"),
    [
        ("replace", "load/ratings"),
        ("replace", "load/switch"),
        ("patch", "write/edges"),
        ("refresh", "snapshot/marker"),
        ("append", "write/item_figures"),
        ("forget", "write/delete_users"),
    ],
)
def test_a_suspended_client(neo4j_address, database, cypher, name, action, point):
    database.load(child.OLD.tables(), name)
    live, pair = database.open(name), max(child.OLD.ratings)
    replica = database.open(name, in_memory=True)
    with child.start(neo4j_address, action, name, point, 2, 10) as suspended:
        assert suspended.stdout.readline() == "here\n"
        suspended.send_signal(signal.SIGSTOP)
        try:
            assert replica.stats() == live.stats()
            live.unrate(*pair)
            live.refresh()
        finally:
            suspended.send_signal(signal.SIGCONT)
        said = suspended.communicate()[0]
    assert suspended.returncode == child.REFUSED and "rolled" in said
    wanted = plain.Plain.of(child.OLD.tables())
    wanted.unrate([pair])
    assert stored(live) == wanted and leftovers(cypher) == 0
    assert_figures_match_edges(cypher, name)
