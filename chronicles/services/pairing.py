"""Signing in a second device by a QR code.

The device that scans the code shows a number, which its owner types on the first. So a photograph
of the code signs nobody in.
"""

import secrets
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from chronicles.core import throttle
from chronicles.core.errors import Conflict
from chronicles.models import Pairing, User
from chronicles.models.accounts import token_digest
from chronicles.services.accounts import GUESSES_A_MINUTE

MINUTES = 5
DIGITS = 4


def live_pairings() -> QuerySet[Pairing]:
    return Pairing.objects.filter(created_at__gte=timezone.now() - timedelta(minutes=MINUTES))


@transaction.atomic
def begin(user: User) -> Pairing:
    """Her earlier code stops working."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)  # two taps take turns
    Pairing.objects.filter(user=user).delete()
    return Pairing.objects.create(user=user)


def answer(pairing: Pairing, device_key: str) -> None:
    """Only the first device to answer gets a number."""
    number = "".join(secrets.choice("0123456789") for _digit in range(DIGITS))
    unanswered = live_pairings().filter(pk=pairing.pk, device="")
    unanswered.update(device=token_digest(device_key), number=number)


def is_answered_by(pairing: Pairing, device_key: str) -> bool:
    return pairing.device == token_digest(device_key)


def approve(user: User, number: str) -> None:
    throttle.attempt(f"pairing:{user.pk}", GUESSES_A_MINUTE)
    hers = live_pairings().filter(user=user)
    if not hers.exists():
        raise Conflict(_("That code has run out. Show a new one."))
    if not hers.exclude(device="").filter(number=number).update(approved=True):
        raise ValidationError({"number": _("That is not the number on the other device.")})


def finish(pairing: Pairing, device_key: str) -> bool:
    """Whether this device may now be signed in. It is true once."""
    ready = live_pairings().filter(pk=pairing.pk, device=token_digest(device_key), approved=True)
    deleted, _by_model = ready.delete()
    return bool(deleted)
