"""Signing in by a link that is mailed to a confirmed address."""

import secrets
from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from chronicles.core import mail, throttle
from chronicles.core.errors import Throttled
from chronicles.models import SignInLink, User
from chronicles.models.accounts import token_digest

MINUTES = 15
LASTS = timedelta(minutes=MINUTES)
LINKS_AN_HOUR = 5


def mail_link(name: str) -> None:
    """`name` is a username or an address. The caller cannot tell whether it is known."""
    throttle.attempt(f"sign-in-link:{User.handle_of(name)}", LINKS_AN_HOUR, throttle.HOUR)
    mail.require_mail()
    SignInLink.objects.filter(created_at__lt=timezone.now() - LASTS).delete()
    named = Q(handle=User.handle_of(name)) | Q(email__iexact=name)
    for user in User.objects.with_confirmed_email().filter(named):
        # Silent, since it counts by account. It leaves room for tries at both name and address.
        with suppress(Throttled):
            throttle.attempt(f"sign-in-mail:{user.pk}", 2 * LINKS_AN_HOUR, throttle.HOUR)
            _mail_to(user)


@transaction.atomic
def _mail_to(user: User) -> None:
    key = secrets.token_hex(20)
    user.sign_in_links.create(digest=token_digest(key), address=user.email)
    path = reverse("sign-in-by-link", args=[key])
    mail.send(user.email, "sign_in", path, user=user, lasts=LASTS, minutes=MINUTES)


def find_link(key: str) -> SignInLink | None:
    """It changes nothing, since a mail scanner opens every link."""
    working = SignInLink.objects.filter(
        created_at__gte=timezone.now() - LASTS,
        user__in=User.objects.with_confirmed_email(),
        address=F("user__email"),
    )
    return working.filter(digest=token_digest(key)).select_related("user").first()


def use_link(link: SignInLink) -> bool:
    """True for only one of two who use it at once. Her other links end with it."""
    deleted, _by_model = SignInLink.objects.filter(pk=link.pk).delete()
    link.user.sign_in_links.all().delete()
    return bool(deleted)
