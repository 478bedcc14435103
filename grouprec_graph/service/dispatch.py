"""Runs the library's calls off the event loop, and gives up on them when Neo4j stops answering.

Each kind of call has threads and a bounded queue of its own, so that no kind holds up another.

Slow work is no sign of a hang: a call may be long, or wait its turn. So a call that keeps us
waiting leads to a ping on another connection, and a failed ping ends the wait.
"""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import asynccontextmanager, contextmanager, nullcontext
from itertools import islice

from grouprec_graph.api.recommender import Recommender
from grouprec_graph.api.writer import Id
from grouprec_graph.core.errors import UnavailableError
from grouprec_graph.service.capacity import Capacity
from grouprec_graph.service.failures import BusyError
from grouprec_graph.service.rounds import Rounds

type Call[T] = Callable[[Recommender], T]
type Rating = tuple[Id, Id, Call[bytes]]  # a user, an item, and a call of `rate` for them

PATIENCE = 0.5  # seconds of waiting for a call, between pings
PING_SECONDS = 2.5
PAUSE_SECONDS, LONGEST_PAUSE = 0.02, 0.2  # after a round of ratings, for each open question
PROBE = 10  # while ratings come one at a time, only one round in so many is followed by a pause
READ_SECONDS = 60.0  # the longest wait for an answer, even while Neo4j answers pings
LARGE_SECONDS = 300.0  # the same for a large question, which may wait for three others
COMMIT_SECONDS = 1.0  # how long a health check's commit vouches for the disk


class _Pool(ThreadPoolExecutor):
    """`places` counts the calls that run and those that wait."""

    def __init__(self, threads: int, places: int, what: str) -> None:
        super().__init__(threads, what)
        self.place = Capacity(places, what, BusyError).place


class Dispatcher:
    def __init__(self, recommender: Recommender) -> None:
        self._recommender = recommender
        self._copy = ThreadPoolExecutor(1, "copy")
        self._second = ThreadPoolExecutor(1, "copy's second")
        self._pings = ThreadPoolExecutor(4, "ping")
        self._lookups = _Pool(2, 256, "checks of tokens")
        self._reads = _Pool(4, 128, "reads from Neo4j")
        self._large = _Pool(1, 4, "large questions")  # one at a time, which bounds their memory
        self._writes = _Pool(2, 64, "writes")  # Neo4j takes a dataset's writes in turn
        self._bulk = ThreadPoolExecutor(1, "bulk")
        self._all_bulk = Capacity(8, "bulk requests", BusyError)
        self._own_bulk = Capacity(2, "bulk requests of yours", BusyError)
        self._committed, self._lone_rounds = -math.inf, 0
        self._questions = Rounds[Call[bytes], bytes](self._answer_round)
        self._ratings = Rounds[Rating, bytes | None](self._rate_round)
        self._turns: dict[Hashable, Future[None]] = {}
        self._pinging: dict[bool, asyncio.Task[None]] = {}

    def close(self) -> None:
        for threads in vars(self).values():
            if isinstance(threads, ThreadPoolExecutor):
                threads.shutdown(wait=False, cancel_futures=True)

    async def read_copy(self, call: Call[bytes]) -> bytes:
        """A question that the copy in memory can answer. It waits for the next round."""
        return await _in_time(self._questions.join(call), READ_SECONDS)

    async def _answer_round(self, calls: list[Call[bytes]]) -> list[bytes | Exception]:
        """One check of the copy serves all. Handing answers back one by one would be slower,
        since this thread and the copy's would keep trading the GIL."""
        return await self._watch(self._copy.submit(self._round, calls))

    def _round(self, calls: list[Call[bytes]]) -> list[bytes | Exception]:
        """Two threads take calls in turn, since the compiled loops run without the GIL."""
        current, waiting = self._recommender.caught_up(), enumerate(calls)
        outcomes: list[bytes | Exception] = [b""] * len(calls)

        def work(most: int | None = None) -> None:
            for at, call in islice(waiting, most):
                try:
                    outcomes[at] = call(current)
                except Exception as error:
                    outcomes[at] = error

        work(1)  # alone, since after a write it works out the figures that the others share
        others = [self._second.submit(work)] if len(calls) > 2 else []
        work()
        wait(others)
        return outcomes

    async def read_neo4j[T](self, call: Call[T]) -> T:
        """A question that makes round trips of its own, for which the others should not wait."""
        return await self._read(self._reads, call)

    async def read_large[T](self, call: Call[T]) -> T:
        return await self._read(self._large, call, LARGE_SECONDS)

    async def holder(self, token: str) -> str | None:
        return await self._read(self._lookups, lambda recommender: recommender.holder(token))

    async def lag(self) -> int:
        await self.ping()
        return await self._read(self._lookups, Recommender.lag)

    async def _read[T](self, pool: _Pool, call: Call[T], seconds: float = READ_SECONDS) -> T:
        with pool.place():
            return await _in_time(self._watch(pool.submit(call, self._recommender)), seconds)

    async def write[T](self, call: Call[T]) -> T:
        """The caller holds a `turn`."""
        return await self._change(self._writes, call)

    async def rate(self, user: Id, item: Id, call: Call[bytes]) -> bytes:
        """Like `write`, but those of one round share a transaction. One that cannot goes alone."""
        return await self._ratings.join((user, item, call)) or await self.write(call)

    async def _rate_round(self, ratings: list[Rating]) -> Sequence[bytes | Exception | None]:
        """After each commit, questions wait for the copy to catch up and for the trend. So while
        many are open, a pause lets more ratings share the next commit."""
        try:
            if len(ratings) == 1:
                return [await self.write(ratings[0][2])]
            return await self.write(lambda it: it.rate_together(ratings))
        except Exception as error:  # it is not about the ratings that came meanwhile
            return [error] * len(ratings)
        finally:
            self._lone_rounds = self._lone_rounds + 1 if len(ratings) == 1 else 0
            if self._lone_rounds % PROBE == 0:
                self._ratings.pause(min(PAUSE_SECONDS * len(self._questions.open), LONGEST_PAUSE))

    @asynccontextmanager
    async def turn(self, line: Hashable) -> AsyncIterator[None]:
        """A place for a write. Those in one line go in order, so no undo overtakes its write."""
        with self._writes.place():
            earlier, own = self._turns.get(line), Future[None]()
            own.set_running_or_notify_cancel()  # so that whoever stops waiting cannot cancel it
            self._turns[line] = own
            try:
                if earlier:
                    await self._watch(earlier)
                yield
            finally:
                own.set_result(None)
                if self._turns.get(line) is own:
                    del self._turns[line]

    @contextmanager
    def bulk_place(self, member: str | None) -> Iterator[None]:
        """It is taken before a large body is read."""
        with self._own_bulk.place(member) if member else nullcontext(), self._all_bulk.place():
            yield

    async def bulk[T](self, call: Call[T]) -> T:
        """Work on much of the data, which may write. The caller holds a `bulk_place`."""
        if self._ratings.open:  # they came first
            await asyncio.wait(self._ratings.open)
        return await self._change(self._bulk, call)

    async def _change[T](self, threads: ThreadPoolExecutor, call: Call[T]) -> T:
        """The ping comes first, so that a write refused in an outage cannot land after it."""
        await self.ping()
        unsure = " The change had been sent, and is kept whole or not at all."
        return await self._watch(threads.submit(call, self._recommender), unsure)

    async def check_health(self) -> None:
        """Anyone may ask for this, so not every check commits."""
        commit = time.monotonic() - self._committed > COMMIT_SECONDS
        await self.ping(write=commit)
        if commit:
            self._committed = time.monotonic()

    async def ping(self, write: bool = False) -> None:
        """Raise unless Neo4j answers in time. Callers share the ping that is under way."""
        if self._recommender.server is None:
            return
        if write not in self._pinging or self._pinging[write].done():
            self._pinging[write] = asyncio.create_task(self._ping_once(write))
        await asyncio.shield(self._pinging[write])

    async def _ping_once(self, write: bool) -> None:
        answer = asyncio.wrap_future(self._pings.submit(self._recommender.ping, write=write))
        try:
            await asyncio.wait_for(answer, PING_SECONDS)
        except TimeoutError:
            raise UnavailableError(
                f"Neo4j at {self._recommender.server} gave no answer in {PING_SECONDS:g} seconds."
            ) from None

    async def _watch[T](self, job: Future[T], if_started: str = "") -> T:
        outcome = asyncio.wrap_future(job)
        try:
            while not (await asyncio.wait([outcome], timeout=PATIENCE))[0]:
                try:
                    await self.ping()
                except UnavailableError as error:
                    if not job.done():
                        note = "" if job.cancel() else if_started
                        raise UnavailableError(f"{error}{note}") from None
            return outcome.result()
        finally:
            outcome.cancel()


async def _in_time[T](answer: Awaitable[T], seconds: float) -> T:
    try:
        async with asyncio.timeout(seconds):
            return await answer
    except TimeoutError:
        raise UnavailableError(
            f"No answer in {seconds:g} seconds. Ask for less, or try again later."
        ) from None
