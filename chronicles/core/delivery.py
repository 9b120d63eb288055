"""Taking turns at the messages that wait, and trying them again.

A server claims a message by moving its time on, so no other takes it. If that server is killed,
the time comes round and the message is sent after all. Only one that was under way at that very
moment can arrive twice.
"""

import logging
from collections.abc import Iterator
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from chronicles.models import Message

logger = logging.getLogger("seneschal.delivery")
CLAIMED_FOR = timedelta(minutes=5)  # longer than all the timeouts of one try together
FIRST_PAUSE = timedelta(seconds=15)
LONGEST_PAUSE = timedelta(minutes=30)
FAILURES_KEPT = timedelta(days=30)


def claimed(messages: QuerySet[Message]) -> Iterator[Message]:
    """Those that are due, one at a time, each for this thread alone."""
    while message := messages.filter(due_at__lte=timezone.now()).order_by("due_at").first():
        unclaimed = Message.objects.filter(pk=message.pk, due_at=message.due_at)
        if not unclaimed.update(due_at=timezone.now() + CLAIMED_FOR, failed_at=None):
            continue
        stored = Message.objects.filter(pk=message.pk)
        if not stored.wanted().exists():
            stored.delete()
        elif message.can_be_resent:
            yield message
        else:
            failed(message, message.failure or _("It was too late to send it."), for_good=True)


def pause_after(tries: int) -> timedelta:
    pause: timedelta = FIRST_PAUSE * 2 ** min(tries - 1, 10)
    return min(pause, LONGEST_PAUSE)


def sent(message: Message) -> None:
    Message.objects.filter(pk=message.pk).delete()


def failed(
    message: Message, why: str, for_good: bool = False, wait: timedelta | None = None
) -> None:
    """`wait` is what the other side asked for."""
    now = timezone.now()
    tries = message.tries + 1
    is_over = for_good or now >= message.give_up_at
    due_at = None if is_over else min(now + (wait or pause_after(tries)), message.give_up_at)
    stored = Message.objects.filter(pk=message.pk)
    stored.update(due_at=due_at, tries=tries, failed_at=now, failure=why[:300])
    if is_over:  # the reason may hold an address
        logger.error("A %s message was given up. Its admin can see why.", message.channel)


def hold_back(messages: QuerySet[Message], why: str) -> None:
    """Their server takes nothing now, so one try at a time is enough to see when it does."""
    now = timezone.now()
    due = messages.filter(due_at__lte=now)
    due.filter(give_up_at__lte=now).update(due_at=None, failed_at=now, failure=why[:300])
    due.update(due_at=now + FIRST_PAUSE, failed_at=now, failure=why[:300])


def give_up_after_restore() -> None:
    """Nothing shows which of a backup's messages left after it was made, so an admin decides."""
    why = _("It was waiting in a backup that has been restored, and may have been sent since.")
    Message.objects.waiting().update(due_at=None, failed_at=timezone.now(), failure=why)


def forget_old_failures() -> None:
    Message.objects.filter(due_at=None, failed_at__lt=timezone.now() - FAILURES_KEPT).delete()
