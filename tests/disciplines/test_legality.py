"""Purchases, reversals and the audit agree on whether a sheet is legal."""

import pytest

from characters.services.sheets import edit_character
from disciplines.services.corrections import reverse_entry
from rulebook.learning.checks import bought
from rulebook.learning.legality import breaches
from rulebook.learning.prices import Purchase
from tests.cast import Api, refused
from tests.disciplines.downtime import approve, buy
from tests.disciplines.test_audit import codes, findings
from tests.rulebook.sheets import LOTN, vampire

PREDATOR = "flaw:obvious-predator"
HERD = "background:herd"


def edit(cast, character, edits):
    edit_character(cast.storyteller, character, edits, reason="A ruling")
    character.refresh_from_db()
    return character.entries.latest("number")


def lena_with(cast, traits):
    return cast.vampire("Lena", "toreador", cast.player, xp=90, traits=traits)


@pytest.mark.parametrize(
    ("traits", "edits", "purchase", "fault"),
    [
        ({PREDATOR: 2}, {PREDATOR: 0}, HERD, "Herd and Obvious Predator rule each other out"),
        ({"generation": 13, "potency": 3}, {"generation": 10}, "potency", "Blood Potency 3 at"),
        ({}, {"background:mask": 2}, "merit:cobbler", "Cobbler has a prerequisite"),
    ],
)
def test_a_reversal_that_leaves_an_illegal_sheet_is_refused_or_else_found_by_the_audit(
    cast, traits, edits, purchase, fault
):
    lena = lena_with(cast, traits)
    entry = edit(cast, lena, edits)
    request = buy(lena, purchase)
    with refused("later-purchase-depends"):
        reverse_entry(cast.admin, entry, "A slip")
    approve(cast, request)
    with refused("later-purchase-depends") as caught:
        reverse_entry(cast.admin, entry, "A slip")
    assert fault in str(caught.value)
    assert findings(cast, "?code=illegal-sheet") == []

    reverse_entry(cast.admin, entry, "A slip", override="I know")
    [found] = findings(cast, "?code=illegal-sheet")
    assert fault in found["message"]


def test_a_purchase_may_not_break_the_prerequisite_of_what_she_has(cast):
    lena = lena_with(cast, {"merit:iron-gullet": 3, "potency": 2})
    with refused("prerequisite-unmet"):
        buy(lena, "potency")


def test_a_sheet_that_came_in_against_the_lists_stays_as_it_is(cast):
    lena = lena_with(cast, {PREDATOR: 2, HERD: 1, "generation": 13, "potency": 4})
    approve(cast, buy(lena, "skill:brawl"))
    assert codes(cast) == []
    reverse_entry(cast.admin, edit(cast, lena, {HERD: 0}), "She keeps it")
    lena.refresh_from_db()
    assert lena.sheet.rating(HERD) == 1
    assert findings(cast, "?code=illegal-sheet") == []


def test_grants_skip_prerequisites():
    haven = {"background:haven": 2}
    assert breaches(LOTN, vampire("brujah", traits=haven))
    assert not breaches(LOTN, vampire("brujah", traits=haven | {"predator_type:farmer": 1}))
    sanctuary = Purchase("loresheet:descendant-of-zelios-sanctuary")
    assert not breaches(LOTN, bought(LOTN, vampire("nosferatu"), sanctuary))


@pytest.mark.parametrize(
    ("name", "flags"), [("Contacts", ["incomplete"]), ("Contacts (Police)", [])]
)
def test_a_purchase_with_no_sphere_is_flagged(cast, name, flags):
    lena = lena_with(cast, {})
    logged = Api(cast.player).post("learning/", character=lena, trait="background", name=name)
    assert [x["code"] for x in logged.json()["flags"]] == flags
