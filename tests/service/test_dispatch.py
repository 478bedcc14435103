"""The order of checks and answers, which real timing cannot pin down."""

import asyncio
import threading

import pytest

from grouprec_graph import UnavailableError
from grouprec_graph.service import dispatch
from grouprec_graph.service.dispatch import Dispatcher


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


def test_a_call_that_waits_too_long_is_refused_and_never_runs(monkeypatch):
    monkeypatch.setattr(dispatch, "PATIENCE", 0.01)
    monkeypatch.setattr(dispatch, "QUEUE_SECONDS", 0.05)

    async def story():
        recommender, ran = SlowChecks(), []
        dispatcher = Dispatcher(recommender)
        slow = asyncio.create_task(dispatcher.read_copy(int))
        await asyncio.to_thread(recommender.started.wait)
        with pytest.raises(UnavailableError, match="busy"):
            await dispatcher.read_copy(ran.append)
        recommender.let_go.set()
        return await slow, await dispatcher.read_copy(int), ran

    assert asyncio.run(story()) == (1, 2, [])
