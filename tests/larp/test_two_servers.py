"""App servers hold no state: every request here goes to the other server than the one before."""

import re
from collections import Counter
from functools import partial

import pytest
from django.contrib.sessions.models import Session

from characters.services import claims
from chronicles.core.passwords import reset_path
from chronicles.models import User
from chronicles.services.accounts import GUESSES_A_MINUTE, make_token
from tests.cast import Api, race, signed_in, xp_of
from tests.disciplines.downtime import buy, open_period
from tests.larp.processes import Person, Server, running, suites_database

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]
PASSWORD = "a long passphrase"


@pytest.fixture(scope="module")
def pair(django_db_setup, tmp_path_factory):
    folders = [tmp_path_factory.mktemp("server") for _ in range(2)]
    with running(*(Server(x, suites_database(), SENESCHAL_LOG="info") for x in folders)) as servers:
        yield servers


def program(member, *servers):
    token = make_token(member.user, "bot").key
    return Person(*servers, token=token, base=f"/api/v1/chronicles/{member.chronicle_id}/")


def statuses(replies):
    return Counter(reply.status_code for reply in replies)


def test_a_session_begins_and_ends_on_both(pair, cast):
    anna = Person(*pair)
    joined = anna.submit(
        f"/join/{claims.invite(cast.admin).code}/", username="anna", password=PASSWORD
    )
    assert joined.headers["Location"] == cast.url("home")
    assert statuses(anna.get(cast.url("home")) for _ in pair) == {200: 2}

    kept = anna.session.cookies.copy()
    anna.send("POST", "/sign-out/", data={"csrfmiddlewaretoken": kept["csrftoken"]})
    anna.session.cookies = kept
    assert statuses(anna.get(cast.url("home")) for _ in pair) == {302: 2}


def test_sixty_behind_one_address_get_in_while_guessing_is_slowed(pair, cast):
    invite = f"/join/{claims.invite(cast.admin).code}/"

    def arrive(n):
        servers = pair[:: (-1) ** n]
        fields = {"username": f"guest{n}", "password": PASSWORD}
        return [Person(*servers).submit(path, **fields) for path in (invite, "/sign-in/")]

    def guess(n):
        return [Person(*pair[:: (-1) ** n]).submit("/sign-in/", username="Pia", password=f"x{n}")]

    acts = [partial(arrive, n) for n in range(60)] + [partial(guess, n) for n in range(12)]
    replies = race(*acts)
    assert statuses(reply for both in replies[:60] for reply in both) == {302: 120}
    assert cast.chronicle.members.count() == 64
    guesses = statuses(reply for (reply,) in replies[60:])
    assert set(guesses) <= {200, 429}
    assert guesses[200] <= GUESSES_A_MINUTE


def test_guesses_are_counted_across_servers(pair, cast):
    guesses = [
        Person(*pair[:: (-1) ** n]).submit("/sign-in/", username="pia", password="x")
        for n in range(7)
    ]
    assert [reply.status_code for reply in guesses] == [200] * 5 + [429] * 2


def test_a_repeat_has_no_second_effect_on_the_other_server(pair, cast):
    hero = cast.vampire("Isolde", "ventrue", cast.player)
    award = {"characters": [str(hero.pk)], "amount": 2, "reason": "Costume", "key": "once"}
    senders = [program(cast.storyteller, server) for server in pair * 3]
    replies = race(*(partial(sender.post, "awards/", **award) for sender in senders))
    assert len({(reply.status_code, reply.text) for reply in replies}) == 1
    assert senders[1].post("awards/", **award | {"amount": 3}).status_code == 409
    assert xp_of(hero) == (2, 0, 0, 2)


def test_the_same_xp_is_spent_once(pair, cast):
    open_period(cast, actions=9)
    kit = cast.vampire("Kit", "caitiff", cast.player, xp=3)
    skills = ("brawl", "melee", "occult", "stealth", "finance", "medicine")
    taps = [
        partial(
            program(cast.player, server).post,
            "learning/",
            character=str(kit.pk),
            trait=f"skill:{x}",
        )
        for server, x in zip(pair * 3, skills, strict=True)
    ]
    assert statuses(race(*taps)) == {201: 1, 422: 5}
    assert xp_of(kit) == (3, 0, 3, 0)


def test_a_request_is_approved_once(pair, cast):
    open_period(cast)
    kit = cast.vampire("Kit", "caitiff", cast.player, xp=9)
    path = f"learning/{buy(kit, 'skill:brawl').pk}/approve/"
    staff = [program(x, server) for x in (cast.storyteller, cast.admin) for server in pair]
    assert statuses(race(*(partial(x.post, path) for x in staff))) == {200: 1, 409: 3}
    assert xp_of(kit) == (9, 3, 0, 6)
    assert Api(cast.admin).get("audit/").json()["findings"] == []


def test_a_new_power_is_known_to_both_at_once(pair, cast):
    sam = program(cast.storyteller, *pair)
    assert statuses(sam.get("powers/night-sight/") for _ in pair) == {404: 2}
    sam.post("powers/", slug="night-sight", name="Night Sight", discipline="auspex", level=1)
    assert statuses(sam.get("powers/night-sight/") for _ in pair) == {200: 2}


def test_a_body_in_chunks_is_read_and_held_to_the_limit(pair, cast):
    sam = program(cast.storyteller, *pair)
    json = {"Content-Type": "application/json"}
    made = sam.send("POST", "characters/", data=iter([b'{"name":', b'"Anna"}']), headers=json)
    assert made.json()["name"] == "Anna"
    huge = iter([b" " * 100_000] * 11)
    assert sam.send("POST", "characters/", data=huge, headers=json).status_code == 413


def test_the_log_says_who_did_what_and_holds_no_secret(pair, cast):
    code = claims.invite(cast.admin).code
    reset = reset_path(cast.player.user)
    otto = program(cast.other, pair[0])
    guest = Person(pair[0])
    otto.post(f"/api/v1/invites/{code}/accept/")
    otto.get("audit/?q=Isolde")
    guest.submit(f"/join/{code}/", username="anna", password=PASSWORD)
    for path in (reset, f"/join/{code}/mistyped", "/first/the-first-key/"):
        guest.send("POST", path)

    log = pair[0].output.read_text()
    assert "POST /join/<code>/ 302" in log
    assert f"GET {otto.base}audit/ 403" in log
    assert str(cast.other.user_id) in log
    token = otto.session.headers["Authorization"].split()[1]
    secrets = (code, reset.split("/")[3], token, PASSWORD, "the-first-key", "Isolde")
    assert [secret for secret in secrets if secret in log] == []
    assert User.objects.named("anna").exists()


def test_polls_that_come_together_each_get_their_own_answer(pair, cast):
    players = [cast.join(f"guest{n}") for n in range(12)]
    characters = [cast.vampire(str(x), "brujah", x) for x in players]
    phones = [Person(pair[0]) for _ in players]
    polls = []
    for phone, player in zip(phones, players, strict=True):
        phone.session.cookies.update({k: x.value for k, x in signed_in(player).cookies.items()})
        path = re.search(r'hx-get="([^"]+)"', phone.get(cast.url("tonight")).text)[1]
        polls.append(partial(phone.send, "GET", path, headers={"HX-Request": "true"}))
    assert statuses(race(*polls)) == {204: 12}

    for hurt in characters[:8:2]:
        program(cast.admin, pair[1]).post(f"characters/{hurt.pk}/damage/", amount=1, kind="normal")
    Session.objects.get(pk=phones[-1].session.cookies["seneschal"]).delete()
    *replies, signed_out = race(*polls)
    assert [x.status_code for x in replies] == [200, 204] * 4 + [204] * 3
    assert replies[1].headers["Cache-Control"] == replies[0].headers["Cache-Control"]
    assert signed_out.headers["HX-Redirect"] == "/sign-in/"
