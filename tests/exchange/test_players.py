"""Whose an imported character is, and who gets a slip."""

import json
from importlib import import_module

import pytest
from django.apps import apps

from characters.models import Promise, Status
from chronicles.models import Member
from chronicles.services.members import remove_member
from conflicts.services.status import set_status
from disciplines.models import Draft
from tests.cast import Api
from tests.exchange.bring import bring
from tests.exchange.test_archive import empty, export

ROSTER = "Name,Player,Auspex\nAnn,Jo Reed,1\nBob,pia,1\nCy,JO REED,1\nDi,NPC,1\nEd,,1"
AWAITED = "Jo Reed (not yet claimed)"
STAFFS = "Storyteller character"


def whose(member):
    return {x.name: x.whose for x in member.chronicle.characters.all()}


def slipped(member, **choice):
    assert Api(member).post("paper/invites/", **choice).status_code == 200
    promises = Promise.objects.filter(character__chronicle=member.chronicle)
    return sorted(promises.values_list("character__name", flat=True))


def test_a_player_with_no_account_is_one_member_whose_characters_are_unclaimed(cast):
    bring(cast.admin, ROSTER, dry_run=True)
    assert not Member.objects.filter(user=None).exists()
    bring(cast.admin, ROSTER)
    (flo,) = bring(cast.admin, "Name,Player,Auspex\nFlo,jo reed,1")["characters"]
    unclaimed = dict.fromkeys(["Ann", "Cy", "Flo"], AWAITED)
    assert whose(cast.admin) == unclaimed | {"Bob": "pia", "Di": STAFFS, "Ed": STAFFS}
    assert (Member.objects.filter(user=None).count(), flo["details"]) == (1, {})
    assert b"Ann,Jo Reed" in Api(cast.admin).get("exports/?file=roster.csv").content


def test_a_roster_that_names_no_players_can_be_said_to_be_theirs(cast):
    bring(cast.admin, "Name,Auspex\nAnn,1", unclaimed=True)
    bring(cast.admin, "Name,Auspex\nBob,1")
    assert whose(cast.admin) == {"Ann": "The player of Ann (not yet claimed)", "Bob": STAFFS}
    assert slipped(cast.admin) == ["Ann"]


@pytest.fixture
def kept_under_details(cast):
    for name, player in (("Ann", "Jo Reed"), ("Bob", "jo reed"), ("Cy", "NPC")):
        cast.vampire(name, "brujah", fields={"details": {"Player": player, "Born": "1921"}})
    return cast.admin


def assert_unclaimed(admin):
    ann, bob, cy = admin.chronicle.characters.all()
    assert (ann.ownership, ann.player, ann.details) == ("unclaimed", bob.player, {"Born": "1921"})
    assert (cy.player, cy.details["Player"]) == (None, "NPC")


def test_a_name_that_the_first_release_kept_under_details_becomes_a_member(kept_under_details):
    migration = import_module("larp.migrations.0002_unclaimed_players")
    migration.give_named_players_a_member(apps, None)
    assert_unclaimed(kept_under_details)


def test_so_it_does_in_a_version_1_export_and_in_no_later_one(kept_under_details):
    file = export(kept_under_details)
    bring(old := empty(), json.dumps(file | {"version": 1}))
    assert_unclaimed(old)
    bring(new := empty(), file)
    assert set(whose(new).values()) == {STAFFS}


@pytest.fixture
def moved(cast):
    cast.vampire("Active", "brujah", cast.player)
    cast.vampire("Submitted", "brujah", cast.player, fields={"status": Status.SUBMITTED})
    for status in (Status.RETIRED, Status.DEAD):
        set_status(cast.admin, cast.vampire(status.label, "brujah", cast.player), status)
    cast.vampire("Left", "brujah", cast.other)
    remove_member(cast.admin, cast.other)
    cast.vampire("Prince", "ventrue", fields={"listed": True})
    cast.vampire("Secret", "ventrue", fields={"provisional": True})
    Draft.objects.create(character=cast.chronicle.characters.get(name="Submitted"))
    bring(target := empty(), export(cast.admin))
    return target


def test_after_a_move_those_who_had_left_stay_left_and_the_others_are_unclaimed(moved):
    found = whose(moved)
    assert (found["Active"], found["Left"]) == ("pia (not yet claimed)", "Left by its player")


@pytest.mark.parametrize("choice", [{}, {"who": "everyone"}, {"who": "players"}])
def test_after_a_move_slips_are_for_unclaimed_characters_only(moved, choice):
    assert slipped(moved, **choice) == ["Active", "Dead", "Retired", "Submitted"]
    assert Api(moved).get("paper/?document=slips").status_code == 200


def test_a_storyteller_character_gets_a_slip_when_asked_for_by_name(moved):
    named = moved.chronicle.characters.filter(name__in=["Prince"])
    assert slipped(moved, characters=list(named)) == ["Prince"]


def test_what_the_first_release_showed_of_a_storytellers_text_is_hidden(cast):
    texts = {"notes": "Mine. [ST]A spy\n[/ST] Also mine.", "public_notes": "Ask an [ST] first"}
    ann = cast.vampire("Ann", "brujah", cast.player)
    details = {"Sire": "Mara [st]Baali[/st]", "Haven": "[ST]Bugged[/ST]"}
    cast.chronicle.characters.filter(pk=ann.pk).update(details=details, **texts)
    bring(old := empty(), json.dumps(export(cast.admin) | {"version": 1}))
    ann = old.chronicle.characters.get()
    assert (ann.notes, ann.sire, ann.details) == ("Mine. Also mine.", "Mara", {})
    assert ann.public_notes == texts["public_notes"]
    assert all(x in ann.storyteller_notes for x in ("A spy", "Baali", "Bugged"))
