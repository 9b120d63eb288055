from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import ngettext

from chronicles.core.errors import Throttled
from chronicles.models import Attempt

WINDOW = timedelta(minutes=1)
HOUR = timedelta(hours=1)


def _key(subject: str) -> str:
    # Keyed, because people type their password into the username box.
    return salted_hmac("attempt", subject, algorithm="sha256").hexdigest()


def attempt(subject: str, most: int, window: timedelta = WINDOW) -> None:
    """Counts a try before it is made, so that tries sent together cannot all slip through."""
    now = timezone.now()
    with transaction.atomic():
        Attempt.objects.filter(expires_at__lt=now).delete()
        mine = Attempt.objects.create(key=_key(subject), expires_at=now + window)
    if Attempt.objects.filter(key=mine.key).count() > most:
        mine.delete()  # a refused try does not make the wait longer
        minutes = window // WINDOW
        message = ngettext(
            "Too many tries. Wait a minute, then try again.",
            "Too many tries. Wait %(n)d minutes, then try again.",
            minutes,
        )
        raise Throttled(message % {"n": minutes}, minutes * 60)


def forgive(subject: str) -> None:
    Attempt.objects.filter(key=_key(subject)).delete()
