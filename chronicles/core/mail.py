"""Mail, which is optional. No request waits for it.

`send` writes a row in the caller's transaction, and `deliver` works through the rows. Somebody who
asks for a mail is told at once, by `require_mail`, if the mail server will not take it.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from smtplib import SMTP, SMTPDataError, SMTPRecipientsRefused, SMTPResponseException
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.core.mail.message import sanitize_address
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.encoding import force_str
from django.utils.translation import gettext as _

from chronicles.core import delivery
from chronicles.core.errors import Conflict
from chronicles.models import Chronicle, Message, User

logger = logging.getLogger("seneschal.delivery")
CLOSING = 421  # the server is about to hang up, whatever the message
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
        logger.error("A mail was not sent: %s.", type(error).__name__)  # its text may hold secrets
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


def compose(address: str, template: str, path: str, **context: object) -> Message:
    """Not yet saved. A template's first line is the subject. Links ignore a request's Host."""
    context |= {"site": settings.PUBLIC_URL, "link": settings.PUBLIC_URL + path}
    subject, _newline, body = render_to_string(f"mail/{template}.txt", context).partition("\n")
    return Message(
        channel=Message.Channel.MAIL, address=address, subject=subject, body=body.strip() + "\n"
    )


def send(
    address: str,
    template: str,
    path: str,
    *,
    user: User | None = None,
    chronicle: Chronicle | None = None,
    lasts: timedelta | None = None,
    **context: object,
) -> None:
    """Queues one mail, to `user` if it is for an account. Its failure goes to `chronicle`'s admins.

    One whose link works only for a time says how long it `lasts`, and is never sent later.
    """
    with translation.override(user.message_language if user else translation.get_language()):
        message = compose(address, template, path, user=user, chronicle=chronicle, **context)
    message.user = user
    message.chronicle = chronicle
    if lasts:
        message.expires = True
        message.give_up_at = timezone.now() + lasts
    message.save()


def _as_mail(message: Message) -> EmailMessage:
    headers = {
        "Auto-Submitted": "auto-generated",
        # The same at every try, so that a mailbox can drop a repeat.
        "Message-ID": f"<{message.pk.hex}@{urlsplit(settings.PUBLIC_URL).hostname}>",
    }
    if message.unsubscribe:  # RFC 8058
        headers["List-Unsubscribe"] = f"<{message.unsubscribe}>"
        headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    return EmailMessage(message.subject, message.body, to=[message.address], headers=headers)


def _hang_up(backend: BaseEmailBackend) -> None:
    with suppress(OSError):
        backend.close()


def _hand_over(backend: BaseEmailBackend, message: Message) -> None:
    is_new = backend.open()
    try:
        backend.send_messages([_as_mail(message)])
    except OSError as error:
        if is_new or _is_about_the_message(error):
            raise
        # Servers cap the messages of one connection, and drop an old one.
        _hang_up(backend)
        backend.open()
        backend.send_messages([_as_mail(message)])


def _reply_in(error: Exception) -> tuple[int, bytes | str]:
    """The code is 0 if the server gave none."""
    if isinstance(error, SMTPRecipientsRefused):
        return next(iter(error.recipients.values()))
    if isinstance(error, SMTPResponseException):
        return error.smtp_code, error.smtp_error
    return 0, str(error) or type(error).__name__


def _is_about_the_message(error: Exception) -> bool:
    """Anything else, a wrong password too, is the server's trouble, which may be mended."""
    refused = isinstance(error, SMTPRecipientsRefused | SMTPDataError)
    return refused and _reply_in(error)[0] != CLOSING


def reason_for(error: Exception) -> str:
    code, reply = _reply_in(error)
    words = force_str(reply, errors="replace").replace("\0", "")
    # Servers quote the address, which no other member may see.
    words = " ".join("…" if "@" in word else word for word in words.split())
    if code:
        return _("The mail server answered: %(code)d %(words)s") % {"code": code, "words": words}
    return _("The mail server could not be reached: %(words)s") % {"words": words}


def deliver() -> Iterator[None]:
    """All that is due, over one connection."""
    if not settings.SENDS_MAIL:
        return
    waiting = Message.objects.filter(channel=Message.Channel.MAIL)
    backend = get_connection()
    try:
        for message in delivery.claimed(waiting):
            try:
                _hand_over(backend, message)
            except OSError as error:  # first, since a bad certificate is a ValueError too
                why = reason_for(error)
                if not _is_about_the_message(error):
                    delivery.failed(message, why)
                    delivery.hold_back(waiting, why)
                    return
                delivery.failed(message, why, for_good=_reply_in(error)[0] >= 500)
            except ValueError:
                delivery.failed(message, _("Mail cannot go to such an address."), for_good=True)
            else:
                delivery.sent(message)
            yield
    finally:
        _hang_up(backend)
