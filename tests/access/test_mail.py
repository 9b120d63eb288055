"""Whatever a button or a route sends by mail goes through a real SMTP server, which may fail."""

import re

import pytest
from django.conf import settings
from django.test import TestCase

from tests.access.table import KEPT_FROM
from tests.access.test_every_url import TABLES, send, verdict
from tests.access.tour import Tour, undone
from tests.smtp import SITE, Inbox, deliver, give_addresses, listening, turn_mail_on

pytestmark = pytest.mark.slow
NAMES = ("Isolde", "Mateo", *KEPT_FROM)
NOTIFICATION = "mail/notification.txt"
TEMPLATES = settings.ASSETS / "templates" / "mail"


def press(tour, row, who):
    """The reply and the templates of the mails that it made, once those have left."""
    with undone(), TestCase.captureOnCommitCallbacks(execute=True):
        reply = send(tour.be(who), row, row.url(tour.world))
        deliver()
    return reply, {x.name for x in reply.templates if str(x.name).startswith("mail/")}


def presses():
    for table in TABLES:
        with undone():
            tour = Tour(table)
            give_addresses()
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
            reply, templates = press(tour, row, who)
            sent = inbox.take()
            used = used | templates
            for reader, text in sent:
                if SITE not in text or re.search("|".join(NAMES), text, re.IGNORECASE):
                    faults.append(f"{row.name} as {who} tells {reader}: {text}")
            if bool(sent) != bool(templates):
                faults.append(f"{row.name} as {who} made {templates}, and {len(sent)} arrived")
            if sent:
                inbox.refusal = "451 Try later"
                failed, _templates = press(tour, row, who)
                # One who asked for a mail is told. Any other act goes on without its mail.
                expected = (
                    {verdict(reply)} if templates == {NOTIFICATION} else {"refused", "400", "409"}
                )
                if verdict(failed) not in expected:
                    faults.append(f"{row.name} as {who}, with mail failing: {verdict(failed)}")
                assert inbox.take() == []
    assert not faults, "\n".join(faults)
    assert used == {f"mail/{x.name}" for x in TEMPLATES.iterdir()}
