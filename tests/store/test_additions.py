"""What an operator adds to our nodes and edges stays on those that the product goes on using."""

import pytest

from grouprec_graph import UnavailableError
from grouprec_graph.store.neo4j.connection import statement
from tests.store import plain
from tests.store.checks import leftovers, stored
from tests.store.fixtures import database_at
from tests.store.plain import Plain

ADD = """
MATCH (ana)-[rated:RATED]->(heat)
CREATE (:Customer {app: $name})-[:IS {since: 2020}]->(ana),
       (heat)-[:SOLD_AS]->(product:Product {app: $name}),
       (ana)-[:RATED {stars: 9}]->(product), (ana)-[:RETURNED]->(heat), (friday)-[:LIKES]->(friday)
SET ana:Member, ana.email = $name, heat.price = 9.5, friday.room = 'attic', rated.device = 'tv'
"""
READ = """
RETURN ana:Member, ana.email = $name, heat.price, friday.room,
       [(:Customer)-[own:IS]->(ana) | own.since], COUNT { (heat)-[:SOLD_AS]->(:Product) },
       [(ana)-[own:RATED]->(:Product) | own.stars], COUNT { (ana)-[:RETURNED]->(heat) },
       COUNT { (friday)-[:LIKES]->(friday) }, [(ana)-[rated:RATED]->(heat) | rated.device]
"""
ADDED = [[True, True, 9.5, "attic", [2020], 1, [9], 1, 1, ["tv"]]]


@pytest.fixture
def unique_emails(cypher):
    cypher("CREATE CONSTRAINT test_email IF NOT EXISTS FOR (n:Member) REQUIRE n.email IS UNIQUE")
    yield
    cypher("DROP CONSTRAINT test_email")


def test_they_survive(database, cypher, name, on_nodes, either_way, unique_emails, tmp_path):
    data = plain.club()
    data.reviews = {("ana", "heat"): "dull", ("cleo", "jaws"): "superb"}
    database.load(data.tables(), name)
    club = database.open(name)
    on_nodes(ADD)
    data.ratings["ben", "up"] = 1
    for change in [
        club.refresh,
        lambda: database.load(data.tables(), name, replace=True),
        lambda: club.forget("cleo"),
        lambda: club.rate("ana", "heat", 4),
        lambda: (club.export(tmp_path), database.restore(tmp_path, replace=True)),
    ]:
        change()
        assert on_nodes(READ) == ADDED
    assert club.verify().ok and leftovers(cypher) == 0


def test_a_node_that_has_them_outlives_its_ratings(database, name, on_nodes, either_way):
    database.load(Plain(ratings=plain.club().ratings).tables(), name)
    on_nodes("SET ben.email = 'b@example.org' CREATE (up)-[:SOLD_AS]->(:Product {app: $name})")
    database.load(Plain(ratings={("zed", "jaws"): 3}).tables(), name, replace=True)
    data = stored(database.open(name))
    assert (data.users, data.items) == ({"ben", "zed"}, {"jaws", "up"})
    assert on_nodes("RETURN ben.email, COUNT { (up)-->(:Product) }") == [["b@example.org", 1]]


def test_a_move_that_is_cut_off_is_finished_later(
    neo4j_address, database, club, names, on_nodes, cypher, tmp_path
):
    def fail(text, _):
        if text == statement("additions/move_edges"):
            raise UnavailableError("Gone.")

    on_nodes(ADD)
    club.export(tmp_path)
    failing = database_at(neo4j_address, on_query=fail)
    with failing, pytest.raises(UnavailableError, match=r"is stored.*refresh"):
        failing.restore(tmp_path, replace=True)
    database.create(names(), (1, 5))  # whose sweep must leave the old nodes alone
    assert not club.verify().ok
    club.refresh()
    assert on_nodes(READ) == ADDED and leftovers(cypher) == 0
