"""Mail, which is optional. No request waits for it.

Somebody who asks for a mail is told at once if the mail server will not take it. Any other mail
that cannot be sent is logged and dropped: whatever it said is on the site as well.
"""

import threading
from collections.abc import Iterable
from datetime import timedelta
from smtplib import SMTP, SMTPRecipientsRefused, SMTPResponseException

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.message import sanitize_address
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from chronicles.core import throttle
from chronicles.core.errors import Conflict
from chronicles.core.outbox import log_failure, post
from chronicles.models import Member
from chronicles.models.members import MemberQuerySet

CHECK_SECONDS = 5
# A mail server that hangs must not tie up every request thread.
_checking = threading.BoundedSemaphore(2)


def require_mail(address: str = "") -> None:
    """Asks the mail server whether it would take a mail, to `address` if that is no secret.

    It waits for the answer, so it comes before any write.
    """
    if not settings.SENDS_MAIL:
        raise Conflict(_("This site sends no mail."))
    if not _checking.acquire(blocking=False):
        raise Conflict(_("The mail server is busy, so nothing was sent. Try again in a moment."))
    try:
        with get_connection(timeout=CHECK_SECONDS) as backend:
            if isinstance(server := getattr(backend, "connection", None), SMTP):
                _offer(server, address)
    except SMTPRecipientsRefused:
        raise Conflict(_("The mail server refuses that address, so nothing was sent.")) from None
    except (OSError, ValueError) as error:
        log_failure("mail", error)
        message = _("The mail server is not taking mail, so nothing was sent. Try again later.")
        raise Conflict(message) from None
    finally:
        _checking.release()


def _offer(server: SMTP, address: str) -> None:
    """Sends MAIL and RCPT, but no message."""
    server.ehlo_or_helo_if_needed()
    if (reply := server.mail(sanitize_address(settings.DEFAULT_FROM_EMAIL, "utf-8")))[0] >= 400:
        raise SMTPResponseException(*reply)
    if address and (reply := server.rcpt(sanitize_address(address, "utf-8")))[0] >= 400:
        raise SMTPRecipientsRefused({address: reply})


def send(address: str, template: str, path: str, **context: object) -> None:
    """A template's first line is the subject. Its link never comes from a request's Host."""
    context |= {"site": settings.PUBLIC_URL, "link": settings.PUBLIC_URL + path}
    subject, _newline, body = render_to_string(f"mail/{template}.txt", context).partition("\n")
    headers = {"Auto-Submitted": "auto-generated"}
    message = EmailMessage(subject, body.strip() + "\n", to=[address], headers=headers)
    post("mail", message.send)


def notify(actor: Member, members: MemberQuerySet, about: str, quiet: timedelta) -> None:
    """Says that something waits, and never what. No more on that subject is sent during `quiet`."""
    if not settings.SENDS_MAIL:
        return
    chronicle = actor.chronicle
    willing = members.present().filter(user__wants_mail=True).exclude(user__email="")
    readers: Iterable[tuple[object, str]] = willing.values_list("pk", "user__email")
    with timezone.override(chronicle.zone):
        for pk, address in readers:
            if pk != actor.pk and throttle.first_in(quiet, f"notified:{pk}:{about}"):
                home = reverse("home", args=[chronicle.pk])
                send(
                    address,
                    "notification",
                    home,
                    chronicle=chronicle,
                    about=about,
                    at=timezone.now(),
                )
