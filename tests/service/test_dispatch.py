"""The order of checks and answers, which real timing cannot pin down."""

import asyncio
import threading

import pytest

from grouprec_graph import UnavailableError
from grouprec_graph.service import dispatch
from grouprec_graph.service.dispatch import Dispatcher
from grouprec_graph.service.failures import BusyError


class SlowChecks:
    """A recommender whose twin is the number of its check, and whose checks wait to be let go."""

    server = None

    def __init__(self):
        self.checks, self.started, self.let_go = 0, threading.Event(), threading.Event()

    def caught_up(self):
        self.checks += 1
        self.started.set()
        assert self.let_go.wait(30)
        return self.checks


def test_requests_share_only_a_check_that_started_after_they_arrived():
    async def story():
        recommender = SlowChecks()
        dispatcher = Dispatcher(recommender)
        first = asyncio.create_task(dispatcher.read_copy(int))
        await asyncio.to_thread(recommender.started.wait)
        during = [asyncio.create_task(dispatcher.read_copy(int)) for _ in range(5)]
        await asyncio.sleep(0)
        recommender.let_go.set()
        return [*await asyncio.gather(first, *during), await dispatcher.read_copy(int)]

    assert asyncio.run(story()) == [1, 2, 2, 2, 2, 2, 3]


def test_one_failure_spoils_no_other_answer_of_its_round():
    async def story():
        recommender = SlowChecks()
        recommender.let_go.set()
        answers = map(Dispatcher(recommender).read_copy, (int, lambda _: 1 / 0, int))
        return await asyncio.gather(*answers, return_exceptions=True)

    first, failure, last = asyncio.run(story())
    assert first == last == 1 and isinstance(failure, ZeroDivisionError)


def test_a_question_that_waits_too_long_is_refused_and_never_runs(monkeypatch):
    async def story():
        recommender, ran = SlowChecks(), []
        dispatcher = Dispatcher(recommender)
        slow = asyncio.create_task(dispatcher.read_copy(int))
        await asyncio.to_thread(recommender.started.wait)
        with monkeypatch.context() as patch, pytest.raises(UnavailableError, match="No answer"):
            patch.setattr(dispatch, "READ_SECONDS", 0.01)
            await dispatcher.read_copy(ran.append)
        recommender.let_go.set()
        assert await slow == 1
        await dispatcher.read_copy(int)
        return ran

    assert asyncio.run(story()) == []


def test_a_write_that_an_outage_overtakes_says_that_it_was_sent(monkeypatch):
    monkeypatch.setattr(dispatch, "PATIENCE", 0.01)

    class Failing(SlowChecks):
        server = "bolt://somewhere"

        def ping(self, write):
            if self.started.is_set():
                raise UnavailableError("Gone.")

    recommender = Failing()
    with pytest.raises(UnavailableError, match=r"Gone\. The change had been sent"):
        asyncio.run(Dispatcher(recommender).write(Failing.caught_up))
    recommender.let_go.set()


def test_ratings_that_an_outage_finds_still_queued_are_never_made(monkeypatch):
    monkeypatch.setattr(dispatch, "PATIENCE", 0.01)

    class Failing(SlowChecks):
        server, both = "bolt://somewhere", threading.Barrier(3)

        def ping(self, write):
            if self.both.n_waiting == 2:
                raise UnavailableError("Gone.")

        def rate_together(self, ratings):
            return [None] * len(ratings)

    def hang(recommender):
        begun.append(True)
        recommender.both.wait(30)

    async def story():
        answers = [dispatcher.rate(user, "up", hang) for user in range(9)]
        return await asyncio.gather(*answers, return_exceptions=True)

    begun, dispatcher = [], Dispatcher(Failing())
    errors = asyncio.run(story())
    Failing.both.abort()
    dispatcher._writes.shutdown()
    assert len(begun) == sum("had been sent" in str(error) for error in errors) == 2


def test_a_line_keeps_its_order_and_holds_up_no_other():
    async def write(line, name, wait=None):
        async with dispatcher.turn(line):
            if wait:
                await wait.wait()
            done.append(name)

    async def story():
        slow = asyncio.Event()
        ana = asyncio.gather(write("ana", "rate", slow), write("ana", "undo"))
        await asyncio.create_task(write("ben", "other"))
        slow.set()
        await ana

    done, dispatcher = [], Dispatcher(SlowChecks())
    asyncio.run(story())
    assert done == ["other", "rate", "undo"] and not dispatcher._turns


def test_a_write_in_bulk_waits_for_the_ratings_before_it():
    async def story():
        dispatcher = Dispatcher(SlowChecks())
        dispatcher._ratings.pause(0.2)
        rating = dispatcher.rate("ana", "up", lambda _: done.append("rating") or b"{}")
        await asyncio.gather(rating, dispatcher.bulk(lambda _: done.append("bulk")))

    done = []
    asyncio.run(story())
    assert done == ["rating", "bulk"]


def test_writes_that_wait_in_a_line_count_toward_the_limit():
    async def write():
        async with dispatcher.turn("ana"):
            await asyncio.sleep(0)

    async def story():
        return await asyncio.gather(*(write() for _ in range(70)), return_exceptions=True)

    dispatcher = Dispatcher(SlowChecks())
    assert sum(isinstance(one, BusyError) for one in asyncio.run(story())) == 70 - 64
