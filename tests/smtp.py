"""An SMTP server on loopback."""

from contextlib import contextmanager
from datetime import timedelta
from email import message_from_bytes, policy

import time_machine
from aiosmtpd.controller import Controller
from django.utils import timezone

from characters.models import News
from characters.services.inbox import GATHERED_FOR
from chronicles.core import mail
from chronicles.models import User
from story.services import pings
from tests.larp.processes import free_port

SITE = "https://larp.example.org"


def later(**span):
    return time_machine.travel(timezone.now() + timedelta(**span))


def deliver(channel=mail, gathered=True):
    """What `serve` does, for one channel. With `gathered`, new news has waited its few seconds."""
    if gathered:
        now = timezone.now()
        News.objects.filter(due_at__lte=now + GATHERED_FOR).update(due_at=now)
    for job in (pings.send_word, channel.deliver):
        list(job())


def give_addresses():
    """Everybody gets one, and has confirmed it."""
    for user in User.objects.all():
        address = f"{user}@example.org"
        User.objects.filter(pk=user.pk).update(email=address, confirmed_email=address)


class Inbox:
    def __init__(self):
        self.received = []
        self.refusal = ""

    async def handle_MAIL(self, server, session, envelope, address, options):
        if not self.refusal:
            envelope.mail_from = address
        return self.refusal or "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody@"):
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.received.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def take(self):
        """What has come since the last look, as (first name of the reader, subject and text)."""
        deliver()
        taken = self.received
        self.received = []
        return [(x["To"].split("@")[0], f"{x['Subject']}\n{x.get_content()}") for x in taken]

    def readers(self):
        return sorted(reader for reader, _text in self.take())


def turn_mail_on(settings):
    """Nothing listens at the mail server's port yet."""
    settings.SENDS_MAIL = True
    settings.PUBLIC_URL = SITE
    settings.EMAIL_BACKEND = "chronicles.core.smtp.EmailBackend"
    settings.EMAIL_HOST = "127.0.0.1"
    settings.EMAIL_PORT = free_port()


@contextmanager
def listening(inbox, port):
    server = Controller(inbox, "127.0.0.1", port, server_hostname="localhost")
    server.start()
    try:
        yield inbox
        inbox.take()
    finally:
        server.stop()
