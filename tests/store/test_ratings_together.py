"""Ratings that wait together share a transaction, and end as they would one by one."""

import asyncio
import random

import pytest

from grouprec_graph import ForbiddenError, InputError, NotFoundError
from grouprec_graph.api.member import Member
from grouprec_graph.service.dispatch import Dispatcher
from grouprec_graph.store.neo4j.connection import statement
from tests.store.checks import assert_same, stored
from tests.store.fixtures import database_at
from tests.store.plain import WORDS, generated, odd_ids


@pytest.fixture
def served(neo4j_address, database, name):
    """A copy in memory, and the statements that it has sent since it was read."""
    database.load(generated(reviews=True).tables(), name)
    heard = []
    with database_at(neo4j_address, on_query=lambda text, _: heard.append(text)) as own:
        copy = own.open(name, in_memory=True)
        heard.clear()
        yield copy, heard


def at_once(recommender, ratings):
    """Each rating's `Change` or error. With `by`, a rating comes from that member."""

    def send(dispatcher, by=None, **given):
        def call(it):
            return (Member(it, by) if by else it).rate(**given)

        return dispatcher.rate(given["user"], given["item"], call)

    async def story():
        dispatcher = Dispatcher(recommender)
        answers = [send(dispatcher, **one) for one in ratings]
        return await asyncio.gather(*answers, return_exceptions=True)

    return asyncio.run(story())


@pytest.mark.parametrize("seed", range(3))
def test_together_they_give_what_they_give_in_turn(served, database, names, seed):
    """With repeated pairs and reviews."""
    rng, (copy, heard), other = random.Random(seed), served, names()
    users, items = odd_ids("u", 4), odd_ids("i", 5)
    ratings = [
        {
            "user": rng.choice(users),
            "item": rng.choice(items),
            "value": rng.randint(1, 5),
            "review": rng.choice([None, None, "", *WORDS.values()]),
            "at": 1_700_000_000 + at,
        }
        for at in range(25)
    ]
    database.load(generated(reviews=True).tables(), other)
    in_turn = database.open(other)
    wanted, got = [in_turn.rate(**one) for one in ratings], at_once(copy, ratings)
    assert [(one.revision, one.message) for one in got] == [
        (one.revision, one.message) for one in wanted
    ]
    assert heard.count(statement("lock")) == 1
    assert stored(copy) == stored(in_turn) and copy.verify().ok
    assert_same(copy.recommend(users), in_turn.recommend(users))


def test_more_ratings_take_no_more_statements(served):
    (copy, heard), sent = served, []
    for count in (2, 20):
        heard.clear()
        pairs = zip(odd_ids("u", count), odd_ids("i", count), strict=True)
        at_once(
            copy, [{"user": user, "item": item, "value": 1 + count / 7} for user, item in pairs]
        )
        sent.append([text for text in heard if text != statement("dictionary")])
    assert sent[0] == sent[1] and statement("write/ratings") in sent[0]


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ({"value": 9, "user": "zed", "item": "new1", "new": True}, InputError),
        ({"value": 9}, InputError),
        ({"item": "No such title"}, NotFoundError),
        ({"user": "nobody"}, NotFoundError),
        ({"user": "\ud800"}, InputError),
        ({"by": odd_ids("u", 9)[-1]}, ForbiddenError),
    ],
)
def test_a_refused_rating_leaves_nothing_and_spoils_no_other(served, fault, error):
    (copy, heard), wanted = served, generated(reviews=True)
    pairs = list(zip(odd_ids("u", 3), odd_ids("i", 3), strict=True))
    ratings = [{"user": user, "item": item, "value": 2.5} for user, item in pairs]
    ratings[1] |= fault
    first, refused, last = at_once(copy, ratings)
    assert isinstance(refused, error) and last.revision > first.revision
    assert heard.count(statement("write/ratings")) == 1
    now = stored(copy)
    assert now.ratings == wanted.ratings | dict.fromkeys(pairs[::2], 2.5)
    assert (now.users, now.items) == (wanted.users, wanted.items) and copy.verify().ok


def test_a_title_and_a_new_user_go_alone(served):
    copy, [user, *_], items = served[0], odd_ids("u", 1), odd_ids("i", 3)
    ratings = [
        {"user": user, "item": "Café Zi1 (1901)", "value": 2.5},
        {"user": "zed", "item": items[0], "value": 2.5, "new": True},
        {"user": user, "item": items[2], "value": 2.5},
    ]
    at_once(copy, ratings)
    given = {pair for pair, value in stored(copy).ratings.items() if value == 2.5}
    assert given == {(user, items[1]), ("zed", items[0]), (user, items[2])}
