"""What leaves after the commit, from a thread that nothing waits for."""

import logging
import os
import threading
from collections.abc import Callable
from functools import cache
from queue import Full, Queue

from django.db import transaction

logger = logging.getLogger("seneschal.outbox")
MAX_WAITING = 2000
Job = Callable[[], object]


@cache
def _outbox(name: str, process: int) -> Queue[Job]:
    waiting: Queue[Job] = Queue(MAX_WAITING)
    threading.Thread(target=_deliver, args=[name, waiting], name=name, daemon=True).start()
    return waiting


def outbox(name: str) -> Queue[Job]:
    """One for each process, since a fork inherits no threads."""
    return _outbox(name, os.getpid())


def post(name: str, job: Job) -> None:
    def put() -> None:
        try:
            outbox(name).put_nowait(job)
        except Full:
            logger.error("A %s was dropped: %d are waiting to be sent.", name, MAX_WAITING)

    transaction.on_commit(put)


def log_failure(name: str, error: Exception) -> None:
    """Only its kind, because its text may hold the address."""
    logger.error("A %s was not sent: %s.", name, type(error).__name__)


def _deliver(name: str, waiting: Queue[Job]) -> None:
    while True:
        job = waiting.get()
        try:
            job()
        except Exception as error:
            log_failure(name, error)
        finally:
            waiting.task_done()
