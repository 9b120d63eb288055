"""The work that `serve` does between requests. Every worker of every server does all of it.

So a job must be safe to run twice at once: it claims a row, or takes a lock and looks again.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator

from django.contrib.sessions.backends.db import SessionStore
from django.db import close_old_connections, connection

from characters.services import inbox
from chronicles.core import delivery, discord, mail, push
from hosting import backups
from larp.checkpoints import checkpoint_if_due
from story.services import pings, reminders

logger = logging.getLogger("seneschal.background")


def _tidy() -> None:
    delivery.forget_old_failures()
    inbox.forget_old_news()


# A plain function, or a generator that yields after each small step of a long task.
Job = Callable[[], Iterator[None] | None]
# With the seconds between runs. Each has a thread, so a mail server that hangs holds up no push.
JOBS: list[tuple[Job, float]] = [
    (mail.deliver, 2),
    (push.deliver, 2),
    (discord.deliver, 2),
    (pings.send_word, 2),
    (reminders.send_reminders, 60),
    (_tidy, 3600),
    (backups.back_up_if_due, 60),
    (SessionStore.clear_expired, 24 * 3600),
]
REST = 9  # seconds for each second of processor time, which leaves nine tenths to requests
LONGEST_REST = 1


def _checkpoint() -> None:
    if connection.vendor == "sqlite":
        checkpoint_if_due()


def run(job: Job) -> None:
    began = time.thread_time()
    for _step in job() or ():
        _checkpoint()
        time.sleep(min((time.thread_time() - began) * REST, LONGEST_REST))
        began = time.thread_time()


def _repeat(job: Job, seconds: float) -> None:
    time.sleep(min(seconds, 5))  # the first requests come first
    while True:
        try:
            run(job)
        except Exception:
            logger.exception("%s.%s failed, and will run again.", job.__module__, job.__name__)
        close_old_connections()
        time.sleep(seconds)


def start() -> None:
    for job, seconds in JOBS:
        threading.Thread(target=_repeat, args=[job, seconds], daemon=True).start()
