"""By the club's one link, a newcomer says which character is hers."""

import html
import re

import pytest
from django.urls import reverse

from characters.models import Claim
from characters.services import claims
from characters.services.sheets import edit_character
from chronicles.services.members import remove_member
from conflicts.services.status import set_status
from exchange.services.books import withdraw
from tests.cast import Api, PageClient, signed_in
from tests.exchange.bring import bring

ROSTER = """Name,Player,Clan,Auspex,Listed,Notes
Anna,Jo Reed,Toreador,1,yes,qq-notes
Boris,Kim Lee,Tremere,2,yes,
Qq-hidden,Lou,Brujah,0,no,
Qq-prince,NPC,Ventrue,0,yes,
"""


@pytest.fixture
def club(cast):
    bring(cast.admin, ROSTER)
    cast.anna, cast.boris, cast.hidden, cast.prince = cast.chronicle.characters.all()
    return cast


def status_of(claim):
    return Claim.objects.get(pk=claim.pk).status


def player_of(character):
    character.refresh_from_db()
    return character.player


def open_claims(club):
    """The page's own ticks, and a way to press its buttons."""
    client = signed_in(club.storyteller)
    page = client.get(club.url("claims")).content.decode()
    shown = html.unescape(re.search(r'name="shown" value="([^"]*)"', page)[1])

    def press(decision, *ticked):
        fields = {"decision": decision, "claims": [x.pk for x in ticked], "shown": shown}
        return client.post(club.url("decide-claims"), fields, follow=True).text

    return set(re.findall(r'name="claims" value="([^"]+)" checked', page)), press


def test_a_newcomer_is_offered_only_the_names_of_listed_unclaimed_characters(club):
    client = PageClient()
    link = reverse("join", args=[claims.invite(club.storyteller).code])
    assert "Anna" not in client.get(link).text
    page = client.post(link, {"username": "jo", "password": "a long password"}, follow=True).text
    assert re.findall(r'<option value="[^"]+">([^<]+)', page) == ["Anna", "Boris"]
    assert not re.search("(?i)qq-|Jo Reed|Kim Lee|Toreador", page)
    offered = Api(club.player).get("claims/offered/").json()["results"]
    assert offered == [{"id": str(x.pk), "name": x.name} for x in (club.anna, club.boris)]


def test_a_claim_gives_nothing_until_it_is_confirmed(club):
    pia = Api(club.player)
    made = pia.post("claims/", character=club.anna).json()
    assert pia.post("claims/", character=club.anna).json() == made
    assert "qq-notes" not in pia.get(f"characters/{club.anna.pk}/").text
    assert pia.post(f"claims/{made['id']}/confirm/").status_code == 403
    assert Api(club.other).get("claims/").json()["results"] == []

    confirm = f"claims/{made['id']}/confirm/"
    assert Api(club.storyteller).post(confirm).json()["status"] == "confirmed"
    assert pia.get(f"characters/{club.anna.pk}/").json()["notes"] == "qq-notes"
    assert Api(club.storyteller).post(confirm).status_code == 409


def test_a_refusal_does_not_say_whether_a_character_is_played_dead_or_the_storytellers(club):
    edit_character(club.storyteller, club.anna, {"player": club.other})
    set_status(club.storyteller, club.boris, "dead")
    pia = Api(club.player)
    answers = [pia.post("claims/", character=x) for x in (club.anna, club.boris, club.prince)]
    assert {x.status_code for x in answers} == {400}
    assert len({x.content for x in answers}) == 1
    assert pia.post("claims/", character=club.hidden).status_code == 404


def test_staff_confirm_many_at_once_while_more_arrive(club):
    bring(club.admin, "Name,Player,Auspex\nCleo,Max,1")
    both = [claims.claim(club.player, club.anna), claims.claim(club.other, club.boris)]
    slip = claims.invite(club.storyteller, character=club.anna)
    ticked, press = open_claims(club)
    late = claims.claim(club.join("max"), club.chronicle.characters.get(name="Cleo"))
    assert ticked == {str(x.pk) for x in both}
    assert "2 claims are confirmed" in press("confirm", *both)
    assert (player_of(club.anna), player_of(club.boris)) == (club.player, club.other)
    assert status_of(late) == "pending"
    slip.refresh_from_db()
    assert not slip.is_usable


def test_one_blind_tap_gives_no_sheet_to_a_member_who_asks_for_a_second(club):
    club.vampire("Isolde", "ventrue", club.player)
    claims.claim(club.player, club.anna)
    assert not open_claims(club)[0]


def test_declined_claims_leave_the_characters_on_offer(club):
    both = [claims.claim(club.player, club.anna), claims.claim(club.other, club.boris)]
    assert "2 claims are declined" in open_claims(club)[1]("decline", *both)
    assert "Declined" in signed_in(club.player).get(club.url("claim")).text
    assert claims.claim(club.other, club.anna).status == "pending"


def test_of_two_who_claim_one_character_staff_must_choose_one(club):
    hers = claims.claim(club.player, club.anna)
    his = claims.claim(club.other, club.anna)
    plain = claims.claim(club.join("kim"), club.boris)
    assert "otto" not in signed_in(club.player).get(club.url("claim")).text
    ticked, press = open_claims(club)
    assert ticked == {str(plain.pk)}
    assert "Choose one player for: Anna" in press("confirm", hers, his, plain)
    assert status_of(plain) == "pending"
    press("confirm", hers)
    assert (status_of(hers), status_of(his)) == ("confirmed", "declined")


@pytest.mark.parametrize("change", ["rival", "hidden", "dead"])
def test_staff_confirm_only_after_seeing_what_has_happened_to_the_character(club, change):
    claim = claims.claim(club.player, club.anna)
    _ticked, press = open_claims(club)
    if change == "rival":
        claims.claim(club.other, club.anna)
    elif change == "hidden":
        edit_character(club.storyteller, club.anna, {"listed": False, "name": "Qq-renamed"})
    else:
        set_status(club.storyteller, club.anna, "dead")
    assert "This has changed since you saw it" in press("confirm", claim)
    assert not re.search("Qq-|Dead", signed_in(club.player).get(club.url("claim")).text)

    ticked, press = open_claims(club)
    assert not ticked
    press("confirm", claim)
    assert player_of(club.anna) == club.player
    assert club.anna.listed == (change != "hidden")


@pytest.mark.parametrize(
    ("to", "status"), [("player", "confirmed"), ("other", "declined"), (None, "declined")]
)
def test_handing_a_character_over_settles_the_claims_to_her(club, to, status):
    claim = claims.claim(club.player, club.anna)
    plain = claims.claim(club.other, club.boris)
    _ticked, press = open_claims(club)
    player = to and getattr(club, to)
    edit_character(club.storyteller, club.anna, {"player": player})
    assert "no longer waiting: Anna" in press("confirm", claim, plain)
    assert (status_of(claim), status_of(plain), player_of(club.anna)) == (status, "pending", player)


def test_a_claim_that_is_withdrawn_or_whose_member_has_left_cannot_be_confirmed(club):
    hers = claims.claim(club.player, club.anna)
    his = claims.claim(club.other, club.boris)
    _ticked, press = open_claims(club)
    signed_in(club.player).post(club.url("withdraw-claim", hers.pk))
    remove_member(club.admin, club.other)
    for claim in (hers, his):
        assert "no longer waiting" in press("confirm", claim)
    assert "No claim is waiting" in signed_in(club.admin).get(club.url("claims")).text


def test_withdrawing_an_imported_sheet_ends_its_claims_and_invites(club):
    claim = claims.claim(club.player, club.anna)
    slip = claims.invite(club.storyteller, character=club.anna)
    withdraw(club.storyteller, [club.anna.pk])
    slip.refresh_from_db()
    assert (status_of(claim), slip.is_usable) == ("declined", False)


def test_one_member_cannot_claim_the_whole_roster(club, monkeypatch):
    monkeypatch.setattr(claims, "MAX_PENDING", 1)
    claims.claim(club.player, club.anna)
    assert Api(club.player).post("claims/", character=club.boris).status_code == 409


def test_home_tells_a_newcomer_that_her_claim_is_waiting(club):
    made = claims.claim(club.player, club.anna)
    client = signed_in(club.player)
    assert "Your claim is waiting" in client.get(club.url("home")).text
    claims.withdraw_claim(club.player, made)
    page = client.get(club.url("home")).text
    assert "Your claim is waiting" not in page
    assert "Claim your character" in page
