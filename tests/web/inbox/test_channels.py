"""Confirming an address, and stopping mail."""

import re

import pytest
from django.test import Client

from chronicles.models import User
from story.services.memories import alter_memory
from story.services.notices import mark_read, write_notice
from tests.cast import Api, signed_in
from tests.smtp import SITE, Inbox, deliver, give_addresses, later, listening, turn_mail_on

MAIL = "/api/v1/accounts/mail/"


@pytest.fixture
def inbox(settings, cast):
    turn_mail_on(settings)
    cast.player.user.set_unusable_password()
    cast.player.user.save()
    with listening(Inbox(), settings.EMAIL_PORT) as inbox:
        yield inbox


def tell(cast):
    return write_notice(cast.storyteller, {"everyone": True}, text="The Prince is dead")


def link_in(inbox):
    ((_reader, text),) = inbox.take()
    return re.search(f"{SITE}(/account/mail/confirm/\\S+)", text)[1]


def is_confirmed(cast):
    return Api(cast.player).get(MAIL).json()["confirmed"]


def test_an_address_gets_nothing_until_its_owner_confirms_it(cast, inbox):
    Api(cast.player).patch(MAIL, email="pia@example.org")
    link = link_in(inbox)
    tell(cast)
    Client().post("/forgotten/", {"name": "pia"})
    assert inbox.take() == []
    for visit in (Client().post, signed_in(cast.other).post, signed_in(cast.player).get):
        visit(link)
    assert not is_confirmed(cast)
    signed_in(cast.player).post(link)
    with later(hours=1):
        tell(cast)
        assert inbox.readers() == ["pia"]


def test_a_link_confirms_only_the_address_that_it_went_to_and_not_for_ever(cast, inbox):
    pia = signed_in(cast.player)
    pia.post("/account/mail/", {"email": "pia@example.org"})
    old = link_in(inbox)
    pia.post("/account/mail/", {"email": "victim@example.org"})
    new = link_in(inbox)
    pia.post(old)
    with later(days=15):
        pia.post(new)
    assert not is_confirmed(cast)


def test_confirmations_cannot_flood_a_strangers_mailbox(cast, inbox):
    Api(cast.player).patch(MAIL, email="victim@example.org")
    asked = [Api(cast.player).post("/api/v1/address/ask/").status_code for _ in range(3)]
    assert (asked, inbox.readers()) == ([204, 204, 429], ["victim"] * 3)


def test_an_address_from_before_the_upgrade_is_asked_once_when_it_first_has_news(cast, inbox):
    User.objects.named("pia").update(email="pia@example.org")
    assert "Confirm your email address" in signed_in(cast.player).get(cast.url("home")).text
    tell(cast)
    link = link_in(inbox)
    with later(hours=1):
        tell(cast)
        assert inbox.take() == []
        signed_in(cast.player).post(link)
    assert is_confirmed(cast)


def test_one_click_unsubscribes_and_a_visit_does_not(cast, inbox):
    give_addresses()
    tell(cast)
    deliver()
    (mail,) = (x for x in inbox.received if x["To"] == "pia@example.org")
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    path = re.fullmatch(f"<{SITE}(\\S+)>", mail["List-Unsubscribe"].strip())[1]
    program = Client(enforce_csrf_checks=True)
    assert program.get(path).status_code == 200
    assert program.post(path[:-2] + "x/").status_code == 404
    assert User.objects.get(handle="pia").wants_mail
    assert program.post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200
    inbox.take()
    with later(hours=1):
        tell(cast)
        assert inbox.readers() == ["otto"]


def test_what_follows_a_mail_closely_waits_and_is_then_one_mail(cast, inbox):
    give_addresses()
    tell(cast)
    assert inbox.readers() == ["otto", "pia"]
    for minutes in (2, 5):
        with later(minutes=minutes):
            tell(cast)
            assert inbox.take() == []
    with later(minutes=11):
        assert inbox.readers() == ["otto", "pia"]


def test_no_word_is_sent_of_what_she_has_read_or_forgotten_meanwhile(cast, inbox):
    give_addresses()
    mateo = cast.vampire("Mateo", "brujah", cast.other)
    notice = tell(cast)
    mark_read(cast.player, notice)
    alter_memory(cast.storyteller, mateo, notice.pk)
    assert inbox.take() == []
