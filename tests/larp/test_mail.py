"""Against an SMTP server on loopback."""

import re
from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.db import transaction
from django.test import Client

from characters.services import claims
from chronicles.models import User
from chronicles.services import invites, members
from chronicles.services.chronicles import change_chronicle
from disciplines.services import actions, drafts, drinks, learning
from tests.cast import Api, signed_in
from tests.disciplines.downtime import buy, drink, learn, open_period, scheme
from tests.smtp import SITE, Inbox, deliver, give_addresses, later, listening, turn_mail_on


@pytest.fixture
def mailing(settings, cast):
    """Mail is on, everybody has an address, and nothing listens at the mail server's port yet."""
    turn_mail_on(settings)
    give_addresses()
    open_period(cast, actions=9)
    cast.hero = cast.vampire("Isolde", "ventrue", cast.player, xp=50)
    cast.rival = cast.vampire("Mateo", "lasombra", cast.other, oblivion=["shadow-cloak"])
    return settings


@pytest.fixture
def inbox(mailing):
    with listening(Inbox(), mailing.EMAIL_PORT) as inbox:
        yield inbox


def test_mail_is_off_as_it_comes(cast, mailoutbox):
    User.objects.update(email="all@example.org")
    open_period(cast)
    scheme(cast.vampire("Isolde", "ventrue", cast.player))
    assert Client().post("/forgotten/", {"name": "pia"}).url == "/forgotten/"
    assert "Mail me a link" not in Client().get("/forgotten/").text
    deliver()
    assert mailoutbox == []


def test_each_step_of_a_dot_tells_whom_it_needs_and_no_secret(cast, inbox):
    asked = drinks.log_drink(cast.player, cast.hero, cast.rival, "oblivion")
    sent = inbox.take()
    with later(hours=1):
        drinks.confirm_drink(cast.other, asked)
        request = learn(cast.hero, "oblivion", "oblivions-sight", teacher=cast.rival)
        sent += inbox.take()
    with later(hours=2):
        learning.reject_learning(cast.storyteller, request, "The Prince forbids it")
        sent += inbox.take()

    assert sorted((reader, text.splitlines()[1]) for reader, text in sent) == [
        ("ada", "Something new is in the storytellers’ queue."),
        ("otto", "A drink waits for you to confirm it."),
        ("otto", "Somebody asks you for a lesson."),
        ("pia", "A drink has been decided."),
        ("pia", "Something that you asked for has been decided."),
        ("sam", "Something new is in the storytellers’ queue."),
    ]
    for _reader, text in sent:
        assert SITE + cast.url("home") in text
        assert not re.search("isolde|mateo|oblivion|prince", text, re.IGNORECASE)


def test_nobody_hears_of_what_they_may_not_know(cast, inbox):
    members.switch_playing(cast.admin, True)
    drinks.log_drink(cast.player, cast.hero, cast.rival, secret=True)
    action = scheme(cast.hero)
    actions.answer_action(cast.storyteller, action, "He sees you.", hold=True)
    assert inbox.readers() == ["sam"]

    actions.release_answers(cast.storyteller)
    ((reader, text),) = inbox.take()
    assert reader == "pia"
    assert "has been answered" in text


def test_a_teacher_is_not_told_of_a_hidden_pupil(cast, inbox):
    hidden = cast.vampire("The Stranger", "brujah", xp=20)
    drink(cast, hidden, cast.rival, "oblivion")
    learn(hidden, "oblivion", "shadow-cloak", by=cast.storyteller, teacher=cast.rival)
    assert inbox.readers() == ["ada"]


def test_a_busy_evening_is_one_mail_each(cast, inbox):
    requests = [buy(cast.hero, f"skill:{x}") for x in ("brawl", "melee", "occult")]
    learning.approve_many(cast.storyteller, [request.pk for request in requests])
    assert inbox.readers() == ["ada", "pia", "sam"]

    with time_machine.travel(datetime.now(UTC) + timedelta(hours=13)):
        draft = drafts.submit_draft(cast.player, drafts.start_draft(cast.player, "Anna", "brujah"))
        drafts.return_draft(cast.storyteller, draft, "More dots")
        assert inbox.readers() == ["ada", "pia", "sam"]


def test_opting_out_and_having_no_address(cast, inbox):
    assert signed_in(cast.admin).post("/account/mail/", {"email": "ada@example.org"}).url
    User.objects.named("sam").update(email="")
    scheme(cast.hero)
    assert inbox.take() == []


def test_a_new_address_needs_the_password(cast):
    cast.player.user.set_password("a long passphrase")
    cast.player.user.save()
    api = Api(cast.player)
    path = "/api/v1/accounts/mail/"
    new = {"email": "new@example.org"}
    assert list(api.patch(path, **new).json()) == ["password"]
    api.patch(path, password="a long passphrase", **new)
    assert api.get(path).json() == {**new, "wants_mail": True, "confirmed": False}


def test_an_invite_gives_its_time_in_the_chronicles_zone(cast, inbox):
    change_chronicle(cast.admin, name="Wien & <Graz>\nBcc: spy@example.org")
    with time_machine.travel(datetime(2031, 7, 1, 18, 30, tzinfo=UTC), tick=False):
        invite = claims.invite(cast.storyteller, character=cast.vampire("Anna", "brujah"))
        signed_in(cast.storyteller).post(cast.url("invite", invite.pk), {"address": "new@x.org"})
        ((reader, text),) = inbox.take()
    assert reader == "new"
    assert text.startswith("You are invited to Wien & <Graz> Bcc: spy@example.org\n")
    assert f"{SITE}/join/{invite.code}/" in text
    assert "15 Jul 2031, 20:30 (Europe/Vienna)" in text
    assert "Anna" not in text


def test_invites_cannot_be_used_for_bulk_mail(cast, inbox, monkeypatch):
    monkeypatch.setattr(invites, "MAILS_AN_HOUR", 2)
    api = Api(cast.storyteller)
    path = f"invites/{claims.invite(cast.storyteller).pk}/mail/"
    assert [api.post(path, address="new@x.org").status_code for _ in range(3)] == [204, 204, 429]
    assert inbox.readers() == ["new", "new"]


@pytest.mark.parametrize("name", ["Pia", "PIA@example.org"])
def test_a_forgotten_password_is_reset_by_mail(cast, inbox, name):
    client = Client()
    client.post("/forgotten/", {"name": name})
    ((reader, text),) = inbox.take()
    form = client.get(re.search(f"{SITE}(/reset/\\S+)", text)[1]).url
    client.post(form, {"new_password1": "a new passphrase", "new_password2": "a new passphrase"})
    assert reader == "pia"
    assert User.objects.get(handle="pia").check_password("a new passphrase")


def test_asking_for_a_reset_tells_nothing_and_is_limited(cast, inbox):
    def answers(name):
        replies = [Client().post("/forgotten/", {"name": name}, follow=True) for _ in range(4)]
        return [(x.status_code, re.sub('value="[^"]*"', "", x.text)) for x in replies]

    known = answers("pia")
    assert known == answers("nobody")
    assert [status for status, _text in known] == [200, 200, 200, 429]
    assert inbox.readers() == ["pia"] * 3  # each time that it said so


def test_a_change_that_is_rolled_back_sends_nothing(cast, inbox):
    with transaction.atomic():
        scheme(cast.hero)
        transaction.set_rollback(True)
    assert inbox.take() == []
    scheme(cast.hero)
    assert inbox.readers() == ["ada", "sam"]


def test_no_request_waits_for_the_mail_server_and_its_mail_is_kept(cast, mailing):
    logged = Api(cast.player).post("drinks/", drinker=cast.hero, donor=cast.rival)
    assert logged.status_code == 201
    deliver()
    with listening(Inbox(), mailing.EMAIL_PORT) as inbox, later(minutes=1):
        assert inbox.readers() == ["ada", "otto", "sam"]


def test_whoever_asks_for_a_mail_hears_that_the_server_is_down(cast, mailing):
    invite = cast.url("invite", claims.invite(cast.storyteller).pk)
    for reply in (
        Client().post("/forgotten/", {"name": "pia"}, follow=True),
        signed_in(cast.storyteller).post(invite, {"address": "new@x.org"}),
    ):
        assert "not taking mail, so nothing was sent" in reply.text
        assert "on its way" not in reply.text


def test_an_address_that_the_server_refuses_is_named_as_the_cause(cast, inbox):
    invite = cast.url("invite", claims.invite(cast.storyteller).pk)
    reply = signed_in(cast.storyteller).post(invite, {"address": "nobody@x.org"})
    assert "refuses that address" in reply.text
    assert inbox.take() == []
