"""A home that Neo4j 5.26 ran in opens whole, however that server ended."""

import shutil

import pytest

from grouprec_graph import Database
from grouprec_graph.runtime.local_db import LocalServer, jars
from tests.evaluation import planted
from tests.runtime.local_db import neo4j_5
from tests.runtime.local_db.support import query, wait_until

pytestmark = pytest.mark.slow

VERSION = "CALL dbms.components() YIELD name, versions WHERE name = 'Neo4j Kernel' RETURN versions"
EVERYTHING = [
    "MATCH (n) RETURN [labels(n), properties(n)] ORDER BY elementId(n)",
    """MATCH (a)-[r]->(b)
    RETURN [elementId(a), type(r), properties(r), elementId(b)] ORDER BY elementId(r)""",
    "SHOW CONSTRAINTS YIELD name ORDER BY name",
    "SHOW INDEXES YIELD name, state RETURN [name, state] ORDER BY name",
]


def connect(address):
    return Database(address.uri, username=address.username, password=address.password)


def contents(address):
    """Everything stored, and what the indexes find of it."""
    with connect(address) as database:
        listed = database.datasets()
        answer = database.open("club").recommend(planted.full().users[:3])
    assert answer.items
    return [query(address, cypher) for cypher in EVERYTHING], listed, answer


def assert_upgraded_whole(server, before):
    address = server.start(download=False)
    assert query(address, VERSION) == [[jars.VERSION]]
    assert contents(address) == before
    with connect(address) as database:
        database.load(planted.full(), "later")
        assert len(database.datasets()) == 2


def test_a_server_that_still_runs_is_used_and_its_home_opens_after_a_stop_or_a_kill(
    private_server, tmp_path, request
):
    address, old = neo4j_5.start(private_server)
    with connect(address) as database:
        database.load(planted.full(), "club")
    query(address, "CREATE (:Own {text: 'Amélie', at: datetime()})-[:OWN {list: [1.5]}]->(:Own)")
    before = contents(address)

    assert private_server.start(download=False) == address
    status = private_server.status()
    assert (status.pid, status.version) == (old.pid, neo4j_5.VERSION)

    # What a kill at this moment would leave: commits that are only in the transaction log.
    killed = LocalServer(tmp_path / "killed")
    request.addfinalizer(killed.stop)
    old.suspend()
    shutil.copytree(private_server.home, killed.home)
    assert private_server.stop()
    wait_until(lambda: not old.is_running())
    assert "Stopped." in (private_server.home / "neo4j" / "console.log").read_text()

    assert_upgraded_whole(private_server, before)
    private_server.stop()
    assert_upgraded_whole(killed, before)
    assert "Recovery completed" in (killed.home / "neo4j" / "logs" / "debug.log").read_text()
