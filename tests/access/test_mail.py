"""Whatever a button or a route sends by mail goes through a real SMTP server, which may fail."""

import re

import pytest
from django.conf import settings
from django.test.signals import template_rendered

from characters.models import News
from chronicles.models import Message, User
from tests.access.table import KEPT_FROM
from tests.access.test_every_url import TABLES, send, verdict
from tests.access.tour import Tour, undone
from tests.smtp import SITE, Inbox, deliver, give_addresses, listening, turn_mail_on

pytestmark = [pytest.mark.slow, pytest.mark.sqlite_only]
NAMES = ("Isolde", "Mateo", *KEPT_FROM)
TEMPLATES = settings.ASSETS / "templates" / "mail"


def press(tour, row, who):
    """The reply, the templates of the mails that it led to, and how many of those still wait."""
    templates = set()

    def note(template, **facts):
        if str(template.name).startswith("mail/"):
            templates.add(template.name)

    template_rendered.connect(note)
    with undone():
        reply = send(tour.be(who), row, row.url(tour.world))
        deliver()
        waiting = Message.objects.filter(channel=Message.Channel.MAIL).waiting().count()
    template_rendered.disconnect(note)
    return reply, templates, waiting


def presses():
    for table in TABLES:
        with undone():
            tour = Tour(table)
            give_addresses()
            User.objects.named("otto").update(confirmed_email="")
            News.objects.update(due_at=None)  # what the table did to set itself up
            Message.objects.waiting().delete()
            for row in (x for x in tour.rows if x.method != "get"):
                for who in tour.let_in(row) or ["admin"]:  # the tables are for a site with no mail
                    yield tour, row, who


@pytest.fixture
def mailing(db, settings):
    turn_mail_on(settings)
    return settings


def test_every_notice_arrives_with_no_secret_and_a_failing_server_misleads_nobody(mailing):
    inbox = Inbox()
    used = set()
    faults = []
    with listening(inbox, mailing.EMAIL_PORT):
        for tour, row, who in presses():
            inbox.refusal = ""
            reply, templates, _waiting = press(tour, row, who)
            sent = inbox.take()
            used = used | templates
            for reader, text in sent:
                if SITE not in text or re.search("|".join(NAMES), text, re.IGNORECASE):
                    faults.append(f"{row.name} as {who} tells {reader}: {text}")
            if templates and not sent:
                faults.append(f"{row.name} as {who} made {templates}, and {len(sent)} arrived")
            if sent:
                inbox.refusal = "451 Try later"
                failed, _templates, waiting = press(tour, row, who)
                # Either she is told that nothing was sent, or the act goes on and its mail is kept.
                is_told = verdict(failed) in {"refused", "400", "409"} - {verdict(reply)}
                is_kept = verdict(failed) == verdict(reply) and waiting == len(sent)
                if not (is_told or is_kept):
                    faults.append(f"{row.name} as {who}, with mail failing: {verdict(failed)}")
                assert inbox.take() == []
    assert not faults, "\n".join(faults)
    assert used == {f"mail/{x.name}" for x in TEMPLATES.iterdir()}
