from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from chronicles.errors import Throttled
from chronicles.models import Attempt

WINDOW = timedelta(minutes=1)


def _key(subject: str) -> str:
    # Keyed, because people type their password into the username box.
    return salted_hmac("attempt", subject, algorithm="sha256").hexdigest()


def attempt(subject: str, most: int) -> None:
    """Counts a try before it is made, so that tries sent together cannot all slip through."""
    with transaction.atomic():
        Attempt.objects.filter(created_at__lt=timezone.now() - WINDOW).delete()
        mine = Attempt.objects.create(key=_key(subject))
    if Attempt.objects.filter(key=mine.key).count() > most:
        mine.delete()  # a refused try does not make the wait longer
        raise Throttled(_("Too many tries. Wait a minute, then try again."), WINDOW.seconds)


def forgive(subject: str) -> None:
    Attempt.objects.filter(key=_key(subject)).delete()
