"""Dora has the door's duty and no other."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from characters.models import Character, Status
from characters.services.games import check_in, schedule_game
from chronicles.services.chronicles import change_chronicle
from chronicles.services.members import change_member
from conflicts.services.night import end_night
from story.services.events import note_for_door
from tests.cast import Api, Cast, refusal_codes, signed_in, xp_of

POOLS = {"name": "Lord Ash", "physical": 4, "social": 6, "mental": 5}


class Club(Cast):
    def __init__(self):
        super().__init__()
        self.dora = self.join("dora", door=True)
        self.dove = self.vampire("Dove", "toreador", self.player)
        self.game = self.game_night()
        self.api = Api(self.dora)
        self.browser = signed_in(self.dora)

    def game_night(self):
        today = timezone.localdate(None, self.chronicle.zone)
        return schedule_game(self.storyteller, "Elysium", today, 300)

    def door(self, **query):
        return self.browser.get(self.url("door", self.game.pk), query).text

    def row(self, character):
        return self.browser.get(self.url("door-row", self.game.pk, character.pk)).text

    def post(self, route, **body):
        return self.api.post(f"games/{self.game.pk}/{route}/", **body)


@pytest.fixture
def club(db):
    return Club()


def test_she_checks_somebody_in_and_takes_it_back(club):
    assert club.url("door", club.game.pk) in club.browser.get(club.url("home")).text
    assert club.post("check-in", character=club.dove).status_code == 200
    assert ("Checked in: 1" in club.door(), xp_of(club.dove)[0]) == (True, 3)
    assert club.post("undo-check-in", character=club.dove).status_code == 204
    assert xp_of(club.dove)[0] == 0


def test_she_leaves_her_own_character_to_somebody_else(club):
    own = club.vampire("Dagny", "brujah", club.dora)
    note_for_door(club.storyteller, own, "zz-letter", for_door=True)
    for route in ("check-in", "undo-check-in", "paid"):
        reply = club.post(route, character=own, override="Please")
        assert refusal_codes(reply) == {"own-character"}
    assert club.post("paid", newcomer=club.dora).status_code == 403
    assert "Ask another helper" in club.door()
    assert "zz-letter" not in club.row(own)


def test_she_finds_no_storyteller_character_and_nobody_unlisted(club):
    prince = club.vampire("Prince", "ventrue", fields={"listed": True})
    mole = club.vampire("Mole", "nosferatu", club.other, fields={"listed": False})
    for character in (prince, mole):
        assert character.name not in club.door(others="") + club.door(q="o") + club.door(q="p")
        assert club.post("check-in", character=character).status_code == 404


def test_she_reads_no_ledger_or_tracker(club):
    change_chronicle(club.admin, house_rules={"monthly_xp_cap": 5})
    club.award(club.dove, 4)
    url = club.url("check-in", club.game.pk, club.dove.pk)
    sent = {"next": club.url("door-row", club.game.pk, club.dove.pk)}
    page = club.browser.post(url, sent, follow=True).text
    assert [word for word in ("the cap", "monthly cap", "1 XP", "Hunger") if word in page] == []
    club.award(club.dove, -5)
    undone = club.post("undo-check-in", character=club.dove)
    assert (undone.status_code, "ask a storyteller" in undone.text) == (409, True)


def test_she_sees_that_a_note_waits_and_reads_only_those_for_the_door(club):
    secret = note_for_door(club.storyteller, club.dove, "zz-blackmail")
    letter = note_for_door(club.storyteller, club.dove, "Hand over the red letter", for_door=True)
    page = club.row(club.dove)
    assert "✉" in club.door()
    assert ("zz-blackmail" in page, "red letter" in page, "Send them to one" in page) == (
        False,
        True,
        True,
    )
    assert {x["text"] for x in club.api.get("door-notes/").json()["results"]} == {"", letter.text}
    ticks = [club.api.post(f"door-notes/{x.pk}/tick/").status_code for x in (secret, letter)]
    assert ticks == [403, 200]


def test_a_person_is_counted_as_paid_once_for_each_night(club):
    second = club.vampire("Wren", "malkavian", club.player)
    for character in (club.dove, club.dove, second):
        assert club.post("paid", character=character).json() == {"checked_in": 0, "paid": 1}
    club.browser.post(club.url("newcomer-paid", club.game.pk, club.other.pk))
    assert "Paid: 2" in club.door()
    assert club.post("paid", character=second, paid=False).json()["paid"] == 1
    assert club.post("paid").status_code == 400
    club.game = club.game_night()
    assert "Paid: 0" in club.door()


def test_newcomers_are_listed_without_their_drafts_and_stay_paid_once_approved(club):
    draft = club.vampire("Zz-draft", "brujah", club.other)
    Character.objects.filter(pk=draft.pk).update(status=Status.DRAFT)
    club.join("nina")
    listed = club.api.get(f"games/{club.game.pk}/newcomers/").json()["results"]
    sheets = {x["name"]: x["sheet"] for x in listed}
    assert sheets == {"nina": None, "otto": "draft"}
    page = club.door(q="OTT")
    assert ("Sheet not finished" in page, "nina" in page, "Zz-draft" in page) == (
        True,
        False,
        False,
    )
    club.post("paid", newcomer=club.other)
    Character.objects.filter(pk=draft.pk).update(status=Status.ACTIVE)
    [row] = club.api.get(f"games/{club.game.pk}/arrivals/?q=otto").json()["results"]
    assert (row["name"], row["paid"], row["here"]) == ("Zz-draft", True, False)


def test_she_admits_a_visitor_and_finds_him_when_he_is_back(club):
    assert club.api.post("visitors/pools/", game=club.game, **POOLS).status_code == 201
    ash = Character.objects.get(visitor=True)
    assert club.post("paid", character=ash).json() == {"checked_in": 1, "paid": 1}
    assert "skills" not in club.api.get(f"characters/{ash.pk}/").json()
    end_night(club.storyteller)
    club.game = club.game_night()
    assert "Is back" in club.door(q="ash")
    statuses = []
    for route in ("check-in", "undo-check-in"):
        club.post(route, character=ash)
        statuses.append(Character.objects.get(pk=ash.pk).status)
    assert statuses == ["active", "retired"]


def test_a_visitors_name_tells_her_nothing_of_an_unlisted_namesake(club):
    club.vampire("Lord Ash", "tremere")
    assert (
        club.browser.post(club.url("visitor", club.game.pk), POOLS | {"potency": 1}).status_code
        == 302
    )
    assert Character.objects.filter(name="Lord Ash").count() == 2


def test_her_open_door_closes_when_the_duty_is_taken(club):
    check_in(club.dora, club.game, club.dove)
    change_member(club.admin, club.dora, duties=[])
    url = club.url("door", club.game.pk)
    poll = club.browser.get(url, {"seen": "old"}, headers={"HX-Request": "true"})
    assert (poll.status_code, poll["HX-Redirect"]) == (403, "/")
    assert club.post("undo-check-in", character=club.dove).status_code == 403


def test_a_search_finds_a_helper_with_no_character_so_that_he_can_pay(club):
    saul = club.join("saul", safety=True)
    assert "saul" not in club.door()
    assert club.url("newcomer-paid", club.game.pk, saul.pk) in club.door(q="sau")
    assert club.post("paid", newcomer=saul).status_code < 300
    assert "Paid: 1" in club.door()


def test_she_is_told_nothing_of_an_award_or_the_cap(club):
    came = club.post("check-in", character=club.dove).json()
    assert (came["award"], came["withheld"]) == (None, 0)


def test_an_earlier_nights_check_in_is_for_a_storyteller_to_undo(club):
    check_in(club.storyteller, club.game, club.dove)
    with time_machine.travel(timezone.now() + timedelta(days=2)):
        assert club.post("undo-check-in", character=club.dove).status_code == 409
        assert xp_of(club.dove)[0] == 3
        Api(club.storyteller).post(f"games/{club.game.pk}/undo-check-in/", character=club.dove)
        assert xp_of(club.dove)[0] == 0
