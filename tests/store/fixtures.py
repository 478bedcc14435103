"""Fixtures for the tests of the store and of the command. Each test drops what it stored."""

import secrets
from contextlib import contextmanager, suppress

import pytest
from neo4j import GraphDatabase

from grouprec_graph import Database, NotFoundError
from grouprec_graph.store.neo4j.patch import Patch
from tests.store import plain


def database_at(address, **more):
    return Database(address.uri, address.username, address.password, address.database, **more)


def environment(address):
    return {
        "NEO4J_URI": address.uri,
        "NEO4J_USERNAME": address.username,
        "NEO4J_PASSWORD": address.password,
    }


@contextmanager
def cypher_at(address):
    """A function that runs any statement, past the product, and returns the rows as lists."""
    auth = address.username, address.password
    with GraphDatabase.driver(address.uri, auth=auth, notifications_min_severity="OFF") as driver:

        def run(statement, **parameters):
            rows = driver.execute_query(statement, parameters, database_=address.database).records
            return [list(row) for row in rows]

        yield run


@contextmanager
def fresh_names(database):
    given = []

    def fresh(suffix=""):
        given.append(f"test-{secrets.token_hex(4)}{suffix}")
        return given[-1]

    try:
        yield fresh
    finally:
        for one in given:
            with suppress(NotFoundError):
                database.drop(one)


@pytest.fixture(scope="session")
def database(neo4j_address):
    with database_at(neo4j_address) as opened:
        yield opened


@pytest.fixture(scope="session")
def cypher(neo4j_address):
    with cypher_at(neo4j_address) as run:
        yield run


@pytest.fixture
def names(database):
    with fresh_names(database) as fresh:
        yield fresh


@pytest.fixture
def name(names):
    return names()


@pytest.fixture
def club(database, name):
    database.load(plain.club().tables(), name)
    return database.open(name)


@pytest.fixture(params=["in place", "as a new generation"])
def either_way(request, monkeypatch):
    """Replaces and refreshes take the way of small differences, or that of large ones."""
    if request.param != "in place":
        monkeypatch.setattr(Patch, "fits", False)


@pytest.fixture
def on_nodes(cypher, name):
    """Runs a statement in which `ana`, `ben`, `heat`, `up` and `friday` are the dataset's nodes."""
    labels = {"ana": "User", "ben": "User", "heat": "Item", "up": "Item", "friday": "Group"}
    start = "MATCH (dataset:RecDataset {name: $name})" + "".join(
        f" OPTIONAL MATCH ({one}:Rec{label} {{generation: dataset.generation, id: '{one}'}})"
        for one, label in labels.items()
    )
    yield lambda rest: cypher(f"{start} WITH * {rest}", name=name)
    cypher("MATCH (own:Customer|Product {app: $name}) DETACH DELETE own", name=name)
