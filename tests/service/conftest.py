import secrets

import pytest

from grouprec_graph import Database, Recommender
from grouprec_graph.readers import read_files
from tests.service.support import FILES, serving


@pytest.fixture(scope="session")
def club():
    return read_files(*FILES)


@pytest.fixture(scope="session")
def library(club):
    return Recommender.from_tables(club)


@pytest.fixture(scope="module")
def on_files(library):
    with serving(library) as client:
        yield client


@pytest.fixture(scope="module")
def database(neo4j_address):
    at = neo4j_address
    with Database(at.uri, at.username, at.password, at.database) as opened:
        yield opened


@pytest.fixture(scope="module")
def dataset(database, club):
    """The name of a stored film club, which the tests of one module share."""
    name = f"service-{secrets.token_hex(4)}"
    database.load(club, name)
    yield name
    database.drop(name)


@pytest.fixture(scope="module")
def stored(database, dataset):
    """The dataset as another process sees it, with no copy in memory."""
    return database.open(dataset)


@pytest.fixture(scope="module")
def on_neo4j(database, dataset):
    with serving(database.open(dataset, in_memory=True)) as client:
        yield client
