"""Which request a worker runs next.

Python runs one thread at a time, and a thread gives way at every query. A writer among busy threads
would hold the chronicle's lock many times as long. So jobs take turns, and overlap only when one
is slow, or is waiting for that lock.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from django.db import DatabaseError, close_old_connections

from chronicles.core import live

T = TypeVar("T")
ALONE_SECONDS = 0.1
BETWEEN_BATCHES = 0.02  # seconds: waking a thread costs more than checking a poll

# Apart, so that writers who wait for the lock keep no thread from the phones.
readers, writers = ThreadPoolExecutor(3, "read"), ThreadPoolExecutor(2, "write")
_turn, _queue = asyncio.Lock(), asyncio.Lock()


async def _alone(threads: ThreadPoolExecutor, job: Callable[[], T]) -> asyncio.Future[T]:
    """Returns once the job is done, or has had its time."""
    result = asyncio.wrap_future(threads.submit(job))
    await asyncio.wait([result], timeout=ALONE_SECONDS)
    return result


async def run(threads: ThreadPoolExecutor, job: Callable[[], T]) -> T:
    async with _queue, _turn:  # polls skip the queue, so they wait for one job, and not for all
        result = await _alone(threads, job)
    return await result


def _check(polls: list[live.Poll]) -> list[bool]:
    try:
        return [live.is_unchanged(poll) for poll in polls]
    except DatabaseError:
        return [False] * len(polls)  # Django will meet it too, and report it
    finally:
        close_old_connections()


class Polls:
    """Checks the polls that have gathered in one turn. They are most of a game night's requests."""

    def __init__(self) -> None:
        self.waiting: list[live.Poll] = []
        self.batch: asyncio.Task[list[bool]] | None = None
        self.not_before = 0.0

    async def is_unchanged(self, poll: live.Poll) -> bool:
        self.batch = self.batch or asyncio.create_task(self._next_batch())
        place = len(self.waiting)
        self.waiting.append(poll)
        return (await asyncio.shield(self.batch))[place]

    async def _next_batch(self) -> list[bool]:
        clock = asyncio.get_running_loop().time
        await asyncio.sleep(self.not_before - clock())
        async with _turn:
            polls, self.waiting, self.batch = self.waiting, [], None
            self.not_before = clock() + BETWEEN_BATCHES
            result = await _alone(readers, lambda: _check(polls))
        return await result
