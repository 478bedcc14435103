"""Requests that wait at the same time are served together, and share their trips to Neo4j."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence

FULL = 64  # with this many waiting, a round begins at once


class Rounds[Request, Answer]:
    """`serve` takes one round's requests, so all of its work starts after they came.

    If it raises, those who came meanwhile need not wait to hear the same.
    """

    def __init__(
        self, serve: Callable[[list[Request]], Awaitable[Sequence[Answer | Exception]]]
    ) -> None:
        self._serve, self._not_before = serve, 0.0
        self.open: set[asyncio.Future[Answer]] = set()  # the answers that are still owed
        self._waiting: dict[asyncio.Future[Answer], Request] = {}
        self._task: asyncio.Task[None] | None = None

    def pause(self, seconds: float) -> None:
        self._not_before = time.monotonic() + seconds

    async def join(self, request: Request) -> Answer:
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._waiting[answer] = request
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._run())
        self.open.add(answer)
        try:
            return await answer
        finally:
            self.open.remove(answer)

    async def _run(self) -> None:
        while self._waiting:
            if (pause := self._not_before - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            await self._let_in()
            taken, self._waiting = self._waiting, {}
            taken = {answer: one for answer, one in taken.items() if not answer.cancelled()}
            try:
                outcomes = await self._serve([*taken.values()])
            except Exception as error:
                taken, self._waiting = taken | self._waiting, {}
                outcomes = [error] * len(taken)
            for answer, outcome in zip(taken, outcomes, strict=True):
                if answer.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    answer.set_exception(outcome)
                else:
                    answer.set_result(outcome)

    async def _let_in(self) -> None:
        """Requests that have already reached a socket join this round."""
        seen = 0
        while seen < len(self._waiting) < FULL:
            seen = len(self._waiting)
            await asyncio.sleep(0)  # the loop reads the sockets
            await asyncio.sleep(0)  # and runs their requests up to `join`
