"""Edits, reversals and refunds leave a legal sheet, or the audit says why not."""

from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from characters.models import Character, Entry, Kind
from characters.services import journal
from characters.services.awards import OPENING_XP
from characters.services.games import check_in, schedule_game
from characters.services.sheets import create_character, edit_character
from chronicles.core.errors import Conflict
from chronicles.services.chronicles import change_chronicle
from disciplines.services.corrections import reverse_entry
from disciplines.services.learning import undo_learning
from tests.cast import Api, as_posted, refused, signed_in, xp_of
from tests.disciplines.downtime import approve, learn
from tests.disciplines.test_audit import codes, findings
from tests.rulebook.sheets import creature


def edit(cast, character, **options):
    """Ratings are given as `presence=2`."""
    refund = options.pop("refund", 0)
    edits = {f"discipline:{slug}": dots for slug, dots in options.items()}
    edit_character(cast.storyteller, character, edits, reason="A ruling", refund=refund)
    character.refresh_from_db()
    return character.entries.latest("number")


@pytest.fixture
def lena(cast, period):
    return cast.vampire("Lena", "toreador", cast.player, xp=50, presence=["awe"], auspex=1)


def test_an_edit_that_a_purchase_rests_on_is_not_reversed(cast, lena):
    raised = edit(cast, lena, presence=2)
    request = learn(lena, "presence", "dread-gaze")
    with refused("later-purchase-depends"):
        reverse_entry(cast.admin, raised, "A slip")
    request = approve(cast, request)
    with refused("later-purchase-depends"):
        reverse_entry(cast.admin, raised, "A slip")
    undo_learning(cast.storyteller, request, "A slip")
    reverse_entry(cast.admin, raised, "A slip")
    assert Character.objects.get(pk=lena.pk).sheet.dots("presence") == 1
    assert codes(cast) == ["override"]


def test_an_edit_that_was_edited_back_is_not_reversed_as_well(cast, lena):
    raised = edit(cast, lena, auspex=3)
    edit(cast, lena, auspex=1)
    with refused("later-purchase-depends"):
        reverse_entry(cast.admin, raised, "A slip")


def test_the_audit_finds_a_sheet_that_an_overruled_reversal_left_illegal(cast, lena):
    raised = edit(cast, lena, presence=2)
    approve(cast, learn(lena, "presence", "dread-gaze"))
    reverse_entry(cast.admin, raised, "A slip", override="I know")
    [found] = findings(cast, "?code=illegal-sheet")
    assert "Dread Gaze" in found["message"]


@pytest.mark.parametrize(
    ("clan", "traits"),
    [
        ("toreador", {"discipline:presence": 1, "power:dread-gaze": 1}),
        ("toreador", {"discipline:presence": 1, "power:awe": 1, "power:daunt": 1}),
        ("toreador", {"discipline:thin-blood-alchemy": 1}),
        ("tremere", {"ritual:ward": 2}),
    ],
)
def test_the_audit_finds_an_illegal_sheet_however_it_came_about(cast, clan, traits):
    cast.vampire("Lena", clan, cast.player, traits=traits)
    assert codes(cast) == ["illegal-sheet"]


def test_a_check_in_and_the_same_award_by_hand_are_a_duplicate(cast, lena):
    today = timezone.now().astimezone(cast.chronicle.zone).date()
    check_in(cast.storyteller, schedule_game(cast.storyteller, "Winter Court", today, 300), lena)
    cast.award(lena, 3, "A fine costume")
    assert codes(cast) == []
    cast.award(lena, 3, "Attended Elysium")
    assert codes(cast) == ["duplicate-award"]


def test_a_storytellers_opening_sheet_for_her_own_character_is_listed(cast):
    sheet = creature("vampire", "brujah", cast.rules)
    create_character(cast.storyteller, sheet, name="Mine", player=cast.storyteller)
    assert codes(cast) == ["self-approved"]


def test_a_storyteller_character_with_no_xp_is_not_in_the_balances(cast, lena):
    cast.creature("Mortal 1", "mortal")
    cast.vampire("Prince", "ventrue", xp=5)
    listed = Api(cast.admin).get("audit/").json()["characters"]
    assert [x["name"] for x in listed] == ["Lena", "Prince"]
    assert "Mortal 1" not in signed_in(cast.admin).get(cast.url("balances")).text


@pytest.mark.parametrize("how", ["reversed", "deducted"])
def test_an_award_that_was_taken_back_frees_its_room_under_the_cap(cast, how):
    change_chronicle(cast.admin, house_rules={"monthly_xp_cap": 5})
    lena = cast.vampire("Lena", "toreador", cast.player)
    mistake = cast.award(lena, 5, "Meant for another")
    if how == "reversed":
        reverse_entry(cast.admin, mistake, "A slip")
    else:
        cast.award(lena, -5, "A slip")
    cast.award(lena, 5)
    assert (xp_of(lena)[0], codes(cast)) == (5, [])


@pytest.fixture
def imported(cast):
    """Auspex 2 is on her opening sheet, and her old books say that it cost 10."""
    made = cast.vampire("Lena", "toreador", cast.player, auspex=2)
    lines = [(Kind.AWARD, 1200), (Kind.SPEND, -1000)]
    old = [
        journal.NewEntry(cast.storyteller, made, kind, "Old books", xp=xp, facts=OPENING_XP)
        for kind, xp in lines
    ]
    journal.write(cast.rules, *old)
    return made


def test_an_imported_dot_is_refunded_in_one_entry_that_can_be_reversed(cast, imported):
    staff = signed_in(cast.storyteller)
    form = staff.get(url := cast.url("edit-character", imported.pk)).context["form"]
    sent = as_posted(form) | {"discipline:auspex": 1, "refund": "10", "reason": "A rewrite"}
    sent = {k: "\n".join(v) if k.startswith("named") else v for k, v in sent.items()}
    assert staff.post(url, sent).status_code == 302
    assert xp_of(imported) == (12, 0, 0, 12)
    assert "10 XP refunded" in findings(cast)[0]["message"]
    reverse_entry(cast.admin, Entry.objects.get(kind=Kind.EDIT), "A slip")
    assert xp_of(imported) == (12, 10, 0, 2)
    assert Character.objects.get(pk=imported.pk).sheet.dots("auspex") == 2


def test_a_refund_needs_a_change_and_is_no_more_than_the_old_books_spent(cast, imported):
    staff = Api(cast.storyteller)
    path = f"characters/{imported.pk}/"
    lower = {"disciplines": {"auspex": 1}, "reason": "Why"}
    assert "refund" in staff.patch(path, refund=5, reason="Why").json()
    assert "refund" in staff.patch(path, refund=11, **lower).json()
    assert Api(cast.player).patch(path, refund=5, notes="Mine").status_code == 403
    assert staff.patch(path, refund=10, **lower).json()["xp"]["available"] == 12
    with pytest.raises(ValidationError):
        edit(cast, imported, auspex=0, refund=100)


def test_old_spending_is_given_back_once_and_only_for_what_is_taken_away(cast, imported):
    with pytest.raises(ValidationError):
        edit(cast, imported, auspex=3, refund=500)
    edit(cast, imported, auspex=1, refund=1000)
    with pytest.raises(Conflict, match="given back already"):
        reverse_entry(cast.admin, Entry.objects.get(kind=Kind.SPEND), "Never bought")


@pytest.mark.parametrize(
    ("reason", "days", "found"),
    [
        ("Came to the game", 0, True),
        ("winter court", 0, True),
        ("Attendance at the Winter Court", 3, True),
        ("Winter Court: best costume", 3, False),
        ("Attended Elysium", 3, False),
        ("Attended Winter Court", 30, False),
    ],
)
def test_an_award_by_hand_may_repeat_a_check_in(cast, lena, reason, days, found):
    day = timezone.now().astimezone(cast.chronicle.zone).date() - timedelta(days=days)
    check_in(cast.storyteller, schedule_game(cast.storyteller, "Winter Court", day, 300), lena)
    cast.award(lena, 3, reason)
    assert codes(cast) == ["duplicate-award"] * found
