"""Which request a worker runs next.

Python runs one thread at a time, and a thread gives way at every query. A writer among busy threads
would hold the chronicle's lock many times as long. So jobs take turns, and overlap only when one
is slow, or is waiting for that lock.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from django import db

from web.common import live

T = TypeVar("T")
ALONE_SECONDS = 0.1
BETWEEN_BATCHES = 0.02  # seconds: waking a thread costs more than checking a poll
# Apart, so that writers who wait for the lock hold up no reader, and a file that is being read
# holds up neither. One upload at a time also bounds the memory that they take.
SLOTS = {"read": 3, "write": 2, "upload": 1}


def _check(polls: list[live.Poll]) -> list[bool]:
    try:
        return [live.is_unchanged(poll) for poll in polls]
    except db.Error:
        return [False] * len(polls)  # Django will meet it too, and report it
    finally:
        db.close_old_connections()


class Turns:
    def __init__(self) -> None:
        self.threads = ThreadPoolExecutor(sum(SLOTS.values()) + 1)
        self.slots = {kind: asyncio.Semaphore(count) for kind, count in SLOTS.items()}
        self.turn, self.queue, self.checking = asyncio.Lock(), asyncio.Lock(), asyncio.Lock()
        self.polls: list[live.Poll] = []
        self.batch: asyncio.Task[list[bool]] | None = None
        self.next_batch_at = 0.0

    async def run(self, job: Callable[[], T], kind: str) -> T:
        async with self.slots[kind]:
            async with self.queue, self.turn:  # polls skip the queue, and so wait for one job only
                result = await self._alone(job)
            return await result

    async def is_unchanged(self, poll: live.Poll) -> bool:
        """Polls are most of a game night's requests, so those that have gathered share a turn."""
        self.batch = self.batch or asyncio.create_task(self._check_batch())
        place = len(self.polls)
        self.polls.append(poll)
        return (await asyncio.shield(self.batch))[place]

    async def _check_batch(self) -> list[bool]:
        clock = asyncio.get_running_loop().time
        async with self.checking:
            await asyncio.sleep(self.next_batch_at - clock())
            async with self.turn:
                polls, self.polls, self.batch = self.polls, [], None
                self.next_batch_at = clock() + BETWEEN_BATCHES
                result = await self._alone(lambda: _check(polls))
            return await result

    async def _alone(self, job: Callable[[], T]) -> asyncio.Future[T]:
        """Returns once the job is done, or has had its time."""
        result = asyncio.wrap_future(self.threads.submit(job))
        await asyncio.wait([result], timeout=ALONE_SECONDS)
        return result
