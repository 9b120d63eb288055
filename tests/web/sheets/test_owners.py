"""Whose a character is, and what follows when that changes."""

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from characters.models import Character, Status
from characters.services.claims import accept_invite, invite
from characters.services.sheets import edit_character
from chronicles.models import Member
from chronicles.services.members import remove_member
from tests.cast import Api, account, as_posted, signed_in, xp_of

DIARY = {"notes": "I killed the Sheriff."}


def awaited(cast, name="bob"):
    return Member.objects.create(chronicle=cast.chronicle, known_as=name)


def gone(cast, how):
    """A character whose player is no present member."""
    player = awaited(cast) if how == "unclaimed" else cast.player
    character = cast.vampire("Isolde", "ventrue", player, fields=DIARY)
    if how != "unclaimed":
        remove_member(cast.admin, player)
    if how == "deleted":
        player.user.delete()
    return Character.objects.get(pk=character.pk)


def edit_page(cast, character):
    staff = signed_in(cast.storyteller)
    url = cast.url("edit-character", character.pk)
    shown = as_posted(staff.get(url).context["form"])
    return lambda **typed: staff.post(url, shown | typed)


@pytest.mark.parametrize("how", ["removed", "deleted", "unclaimed"])
def test_an_edit_leaves_a_character_with_the_player_who_is_not_there(cast, how):
    character = gone(cast, how)
    staff = Api(cast.storyteller)
    assert edit_page(cast, character)(public_notes="Tall").status_code == 302
    read = staff.get(path := f"characters/{character.pk}/").json()
    assert (read["player"], read["awaits"]) == (None, "bob" if how == "unclaimed" else None)
    again = staff.patch(path, **read | {"public_notes": "Short"}).json()
    assert (again["public_notes"], again["ownership"]) == ("Short", read["ownership"])
    assert Character.objects.get().player_id == character.player_id
    assert staff.patch(path, player=None).json()["ownership"] == "storytellers"


def test_a_page_that_was_open_while_the_sheet_was_claimed_keeps_the_claim(cast):
    character = gone(cast, "unclaimed")
    save = edit_page(cast, character)
    bob = accept_invite(account("robert"), invite(cast.storyteller, character=character))
    assert save(public_notes="Tall").status_code == 302
    assert Character.objects.get().player == bob


@pytest.mark.parametrize("way", ["edit", "program", "invite", "through the storytellers"])
def test_a_former_players_notes_stay_with_the_storytellers(cast, way):
    character = gone(cast, "removed")
    staff = Api(cast.storyteller)
    path = f"characters/{character.pk}/"
    if way == "invite":
        accept_invite(cast.other.user, invite(cast.storyteller, character=character))
    elif way == "program":
        staff.patch(path, **staff.get(path).json() | {"player": "otto"})
    else:
        if way != "edit":
            edit_page(cast, character)(player="")
        edit_page(cast, character)(player="otto")
    assert Api(cast.other).get(path).json()["notes"] == ""
    assert DIARY["notes"] in staff.get(path).json()["storyteller_notes"]


@pytest.mark.parametrize(("how", "name"), [("unclaimed", "robert"), ("removed", "pia")])
def test_whoever_wrote_the_notes_gets_them_back_with_the_sheet(cast, how, name):
    character = gone(cast, how)
    member = accept_invite(account(name), invite(cast.storyteller, character=character))
    assert member.characters.get().notes == DIARY["notes"]


@pytest.mark.parametrize("change", ["handed on", "taken by the storytellers", "withdrawn"])
def test_an_invite_promises_no_sheet_that_it_cannot_deliver(cast, change):
    character = gone(cast, "unclaimed")
    url = reverse("join", args=[invite(cast.storyteller, character=character).code])
    newcomer = signed_in(account("robert"))
    assert "Isolde is waiting" in newcomer.get(url).text
    if change == "withdrawn":
        Character.objects.update(status=Status.WITHDRAWN)
    else:
        player = cast.other if change == "handed on" else None
        edit_character(cast.storyteller, character, {"player": player})
    assert "Isolde" not in newcomer.get(url).text
    assert "no longer free" in newcomer.post(url, follow=True).text
    assert not Character.objects.filter(player__user__username="robert")


@pytest.mark.parametrize(
    "status", [Status.SUBMITTED, Status.RETIRED, Status.DEAD, Status.WITHDRAWN]
)
def test_any_sheet_but_a_withdrawn_one_can_come_with_an_invite(cast, status):
    character = gone(cast, "unclaimed")
    Character.objects.update(status=status)
    offered = "Isolde" in signed_in(cast.storyteller).get(cast.url("invites")).text
    assert offered == (status != Status.WITHDRAWN)
    if offered:
        member = accept_invite(account("bob"), invite(cast.storyteller, character=character))
        assert member.characters.get() == character
    else:
        with pytest.raises(ValidationError, match="out of play"):
            invite(cast.storyteller, character=character)


@pytest.mark.parametrize(("how", "paid"), [("removed", 0), ("deleted", 0), ("unclaimed", 2)])
def test_an_award_to_everybody_pays_those_who_are_still_in_the_club(cast, how, paid):
    character = gone(cast, how)
    played = cast.vampire("Dario", "brujah", cast.other)
    sent = {"amount": 2, "reason": "A good night", "everyone": "on"}
    signed_in(cast.storyteller).post(cast.url("award"), sent)
    assert (xp_of(character)[0], xp_of(played)[0]) == (paid, 2)


def test_a_ledger_names_somebody_who_has_not_come_along_yet(cast):
    character = cast.vampire("Isolde", "ventrue", cast.player, xp=5)
    Member.objects.filter(pk=cast.storyteller.pk).update(user=None, known_as="samuel")
    page = signed_in(cast.player).get(cast.url("ledger", character.pk)).text
    assert "samuel" in page
    assert "a former member" not in page
