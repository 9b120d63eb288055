"""Against a mail server on loopback that defers, drops and caps."""

import asyncio
import ssl
import threading
import time
from collections import Counter
from datetime import timedelta
from itertools import pairwise

import pytest
import trustme
from aiosmtpd.controller import Controller
from django.utils import timezone

from chronicles.core import mail
from chronicles.models import Message
from tests.cast import Api, race, signed_in
from tests.larp.processes import Server, free_port, running, suites_database
from tests.smtp import SITE, Inbox, deliver, later, listening, turn_mail_on


class Busy(Inbox):
    """`trouble` is what it does, in turn, with the next messages that it is offered."""

    def __init__(self, *trouble, cap=None):
        super().__init__()
        self.trouble = list(trouble)
        self.cap = cap
        self.by_connection = Counter()
        self.is_stuck = threading.Event()

    async def handle_MAIL(self, server, session, envelope, address, options):
        if self.by_connection[session.peer] == self.cap:
            return "421 Too many messages on this connection"
        return await super().handle_MAIL(server, session, envelope, address, options)

    async def handle_DATA(self, server, session, envelope):
        trouble = self.trouble.pop(0) if self.trouble else None
        if trouble == "drop":
            server.transport.abort()
        elif trouble == "hang":
            self.is_stuck.set()
            await asyncio.sleep(600)
        if trouble:
            return trouble
        self.by_connection[session.peer] += 1
        return await super().handle_DATA(server, session, envelope)

    def recipients(self):
        return sorted(x["To"] for x in self.received)


def queue(count, **options):
    addresses = [f"p{number:02}@example.org" for number in range(count)]
    for address in addresses:
        mail.send(address, "reset", "/reset/", **options)
    return addresses


@pytest.fixture
def port(db, settings):
    turn_mail_on(settings)
    return settings.EMAIL_PORT


def test_mail_shares_a_connection(port):
    addresses = queue(20)
    with listening(Busy(), port) as server:
        deliver()
        assert (server.recipients(), len(server.by_connection)) == (addresses, 1)


def test_mail_waits_while_the_server_has_a_bad_certificate(port, settings):
    addresses = queue(2)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(tls)
    untrusted = Controller(Inbox(), "127.0.0.1", port, server_hostname="localhost", tls_context=tls)
    settings.EMAIL_USE_TLS = True
    untrusted.start()
    try:
        deliver()
    finally:
        untrusted.stop()
    assert ["certificate" in x.failure for x in Message.objects.waiting()] == [True, True]
    settings.EMAIL_USE_TLS = False
    with later(minutes=1), listening(Busy(), port) as server:
        deliver()
        assert server.recipients() == addresses


def test_a_server_that_caps_a_connection_gets_the_rest_on_the_next(port):
    addresses = queue(25)
    with listening(Busy(cap=10), port) as server:
        deliver()
        assert server.recipients() == addresses
        assert list(server.by_connection.values()) == [10, 10, 5]


def test_a_server_that_defers_drops_and_caps_gets_each_of_sixty_once(port):
    addresses = queue(60)
    trouble = ["451 Try later", None, "drop", "drop", "421 Closing", None, None] * 8
    with listening(Busy(*trouble, cap=7), port) as server:
        for minutes in range(0, 120, 2):
            with later(minutes=minutes):
                deliver()
        assert (server.trouble, server.recipients()) == ([], addresses)
    assert not Message.objects.exists()


def test_pauses_grow_for_a_day_and_then_an_admin_sends_it_again(cast, port):
    mail.send("pia@example.org", "reset", "/key/", user=cast.player.user, chronicle=cast.chronicle)
    tries = []
    with listening(Busy(*["452 <pia@example.org> is over quota"] * 99), port) as server:
        while due_at := Message.objects.get().due_at:
            tries.append(due_at)
            with later(seconds=(due_at - timezone.now()).total_seconds() + 0.01):
                deliver()
        pauses = [round((b - a).total_seconds() / 15) for a, b in pairwise(tries)]
        assert pauses[:9] == [1, 2, 4, 8, 16, 32, 64, 120, 120]
        assert round((tries[-1] - tries[0]) / timedelta(hours=1)) == 24

        ada = signed_in(cast.admin)
        assert "have not been delivered" in ada.get(cast.url("home")).text
        page = ada.get(cast.url("undelivered")).text
        assert ("452 … is over quota" in page, "Given up" in page) == (True, True)
        assert not any(secret in page for secret in ("pia@", "/key/"))
        server.trouble = []
        ada.post(cast.url("send-again", Message.objects.get().pk))
        assert server.readers() == ["pia"]
    assert "have not been delivered" not in ada.get(cast.url("home")).text


def test_a_mailbox_that_does_not_exist_is_given_up_and_holds_up_nothing(port):
    mail.send("nobody@example.org", "reset", "/reset/")
    addresses = queue(2)
    with listening(Busy(), port) as server:
        deliver()
        assert server.recipients() == addresses
    failed = Message.objects.get()
    assert (failed.due_at, failed.failure) == (
        None,
        "The mail server answered: 550 No such mailbox",
    )


def test_a_dead_server_is_tried_once_for_all_that_waits(port):
    queue(5)
    deliver()
    assert sorted(Message.objects.failed().values_list("tries", flat=True)) == [0, 0, 0, 0, 1]


def test_a_link_that_has_run_out_is_never_sent(cast, port):
    queue(1, chronicle=cast.chronicle, lasts=timedelta(minutes=15))
    with listening(Busy(), port) as server, later(minutes=16):
        assert server.take() == []
        reply = Api(cast.admin).post(f"undelivered/{Message.objects.get().pk}/send/")
        assert (reply.status_code, server.take()) == (409, [])


def test_an_admin_sees_only_her_chronicles_failures(cast, requiem, port):
    queue(1, chronicle=requiem.chronicle)
    queue(1)
    deliver()
    assert Api(cast.admin).get("undelivered/").json()["results"] == []
    assert len(Api(requiem.admin).get("undelivered/").json()["results"]) == 1


def test_two_workers_never_take_the_same_message(transactional_db, settings):
    turn_mail_on(settings)
    addresses = queue(30)
    with listening(Busy(), settings.EMAIL_PORT) as server:
        assert race(deliver, deliver, deliver) == [None] * 3
        assert server.recipients() == addresses


def serving_mail(folder, port):
    folder.mkdir()
    smtp = f"smtp://127.0.0.1:{port}"
    return Server(folder, suites_database(), SENESCHAL_URL=SITE, SENESCHAL_SMTP_URL=smtp)


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.1)
    pytest.fail("It did not happen in two minutes.")


@pytest.mark.slow
def test_a_sigkill_loses_nothing_and_two_servers_send_each_message_once(transactional_db, tmp_path):
    port = free_port()
    first, *pair = (serving_mail(tmp_path / name, port) for name in "abc")
    addresses = queue(60)
    with listening(Busy(*[None] * 5, "hang"), port) as server:
        with running(first):
            assert server.is_stuck.wait(120)
        assert (len(server.received), Message.objects.count()) == (5, 55)
        with running(*pair):
            wait_until(lambda: Message.objects.count() == 1)
            # The dead server's claim on the sixth runs out.
            assert Message.objects.get().due_at < timezone.now() + timedelta(minutes=5)
            Message.objects.update(due_at=timezone.now())
            wait_until(lambda: not Message.objects.exists())
        assert server.recipients() == addresses
