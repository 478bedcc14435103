"""Runs the library's calls off the event loop, and gives up on them when Neo4j stops answering.

Slow work is no sign of a hang: a call may be long, or wait its turn. So a call that keeps us
waiting leads to a ping on another connection, and only a failed ping ends the wait.
"""

import asyncio
import itertools
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from grouprec_graph.errors import GroupRecError, UnavailableError
from grouprec_graph.recommender import Recommender

T = TypeVar("T")
Call = Callable[[Recommender], T]

PATIENCE = 0.5  # seconds of waiting for a call, between pings
PING_SECONDS = 2.5
QUEUE_SECONDS = 30.0  # a call that has not started by then is refused


class Dispatcher:
    def __init__(self, recommender: Recommender) -> None:
        self._recommender = recommender
        self._copy = ThreadPoolExecutor(1, "copy")  # the copy serves one question at a time
        self._reads = ThreadPoolExecutor(4, "read")
        self._writes = ThreadPoolExecutor(2, "write")  # Neo4j takes a dataset's writes in turn
        self._pings = ThreadPoolExecutor(4, "ping")
        self._ping: asyncio.Task[None] | None = None
        self._clock = itertools.count(1)
        self._checked_at = 0
        self._checked: Recommender | GroupRecError = recommender

    def close(self) -> None:
        for threads in (self._copy, self._reads, self._writes, self._pings):
            threads.shutdown(wait=False, cancel_futures=True)

    async def read_copy(self, call: Call[T]) -> T:
        """A question that the copy in memory can answer, once it is known to be current."""
        arrived = next(self._clock)
        return await self._watch(self._copy.submit(lambda: call(self._current(arrived))))

    def _current(self, arrived: int) -> Recommender:
        """One check serves every request that arrived before it started, and no other."""
        if self._checked_at < arrived:
            started = next(self._clock)
            try:
                self._checked = self._recommender.caught_up()
            except GroupRecError as error:
                self._checked = error
            self._checked_at = started
        if isinstance(self._checked, GroupRecError):
            raise self._checked
        return self._checked

    async def read_neo4j(self, call: Call[T]) -> T:
        """A question that makes round trips of its own, for which the others should not wait."""
        return await self._watch(self._reads.submit(call, self._recommender))

    async def write(self, call: Call[T]) -> T:
        """The ping comes first, so that a write refused in an outage cannot land after it."""
        await self.ping()
        unsure = " The change had been sent, and is kept whole or not at all."
        return await self._watch(self._writes.submit(call, self._recommender), unsure)

    async def ping(self) -> None:
        """Raise unless Neo4j answers in time. Callers share the ping that is under way."""
        if self._recommender.server is None:
            return
        if self._ping is None or self._ping.done():
            self._ping = asyncio.create_task(self._ping_once())
        await asyncio.shield(self._ping)

    async def _ping_once(self) -> None:
        answer = asyncio.wrap_future(self._pings.submit(self._recommender.ping))
        try:
            await asyncio.wait_for(answer, PING_SECONDS)
        except TimeoutError:
            raise UnavailableError(
                f"Neo4j at {self._recommender.server} gave no answer in {PING_SECONDS:g} seconds."
            ) from None

    async def _watch(self, job: Future[T], if_started: str = "") -> T:
        outcome, loop = asyncio.wrap_future(job), asyncio.get_running_loop()
        deadline = loop.time() + QUEUE_SECONDS
        try:
            while not (await asyncio.wait([outcome], timeout=PATIENCE))[0]:
                if loop.time() > deadline and job.cancel():
                    raise UnavailableError("The service is busy, and did nothing. Try again.")
                try:
                    await self.ping()
                except UnavailableError as error:
                    if not job.done():
                        raise UnavailableError(
                            f"{error}{'' if job.cancel() else if_started}"
                        ) from None
            return outcome.result()
        finally:
            outcome.cancel()
