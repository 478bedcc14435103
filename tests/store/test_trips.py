"""A warm connection saves round trips, and still gives the current answer."""

from concurrent.futures import ThreadPoolExecutor

import neo4j
import pytest

from grouprec_graph import Database
from grouprec_graph.store.neo4j.connection import statement
from tests.store import plain
from tests.store.checks import assert_same, stored
from tests.store.fixtures import database_at
from tests.store.plain import generated, odd_ids

MEMBERS = odd_ids("u", 3)


@pytest.fixture
def warm(neo4j_address, database, name):
    """A recommender that has answered twice, and the statements that it has sent since."""
    database.load(generated().tables(), name)
    heard = []
    with database_at(neo4j_address, on_query=lambda text, _: heard.append(text)) as own:
        recommender = own.open(name)
        for _ in range(2):
            recommender.recommend(MEMBERS)
        heard.clear()
        yield recommender, heard


def test_an_unchanged_database_is_not_asked_for_the_header(warm):
    recommender, heard = warm
    assert_same(recommender.recommend(MEMBERS), generated().in_memory().recommend(MEMBERS))
    names = "candidate_neighbors", "candidate_neighbors+trusted_raters", "items"
    assert heard == [statement(name) for name in names]


def test_a_write_from_elsewhere_counts_in_the_next_answer(warm, database, name):
    recommender, other = warm[0], database.open(name)
    other.rate(MEMBERS[0], "brand new", 5, new=True)
    assert_same(recommender.recommend(MEMBERS), stored(other).in_memory().recommend(MEMBERS))
    for _ in range(2):
        recommender.recommend(MEMBERS)
    other.trust("a stranger", MEMBERS[0], new=True)
    assert recommender.stats() == other.stats()


def test_a_write_to_another_dataset_costs_one_look_at_the_header(warm, database, names):
    recommender, heard = warm
    database.load(plain.club().tables(), names())
    for _ in range(3):
        recommender.recommend(MEMBERS)
    assert heard.count(statement("header")) == 1


def test_many_threads_share_one_warm_recommender(warm):
    groups = [odd_ids("u", size) for size in range(1, 9)] * 3
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(warm[0].recommend, groups))
    assert_same(answers, list(map(generated().in_memory().recommend, groups)))


def test_a_callers_driver_needs_one_connection_only(neo4j_address, database, name):
    database.load(generated().tables(), name)
    at, wanted = neo4j_address, generated().in_memory().recommend(MEMBERS)
    pool = {"max_connection_pool_size": 1, "connection_acquisition_timeout": 2}
    with neo4j.GraphDatabase.driver(at.uri, auth=(at.username, at.password), **pool) as driver:
        recommender = Database(driver=driver, database=at.database).open(name)
        assert_same([recommender.recommend(MEMBERS) for _ in range(3)], [wanted] * 3)


def test_a_copy_keeps_its_figures_through_a_vote_but_not_through_a_rating(database, name):
    database.load(generated().tables(), name)
    copy = database.open(name, in_memory=True)
    copy.create_group("voters", MEMBERS)
    item = copy.recommend(group="voters").items[0].item

    def remembers():
        return copy._read(lambda graph: bool(graph.memo))

    copy.vote("voters", MEMBERS[0], item)
    assert remembers()
    copy.rate(MEMBERS[0], item, copy.stats().scale[1])
    assert not remembers()
