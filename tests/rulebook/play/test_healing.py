"""Mending, and the end of a night."""

from random import Random

import pytest

from rulebook.character.in_force import in_force
from rulebook.character.sheet import starting_sheet
from rulebook.character.state import AT_REST
from rulebook.play import moves
from rulebook.play.nights_end import condition_ends, rest, visitor_leaves
from rulebook.play.pools import SURGE
from tests.rulebook.sheets import LOTN, REQUIEM, vampire

BRUJAH = vampire("brujah")
LIGHT = LOTN.ruleset.damage_kinds[0]


def test_mending_risks_hunger():
    def mended(failures):
        move = moves.mend(
            in_force(LOTN, vampire("brujah"), AT_REST), failures, in_combat=False, source=Random(1)
        )
        return moves.make(LOTN, BRUJAH, {LIGHT: 2}, move).changes

    assert mended(failures=0) == {LIGHT: -1}
    assert mended(failures=1) == {LIGHT: -1, "hunger": 1}


def test_mending_in_requiem_costs_one_vitae():
    move = moves.mend(
        in_force(REQUIEM, starting_sheet(REQUIEM), AT_REST), None, in_combat=True, source=Random(1)
    )
    outcome = moves.make(REQUIEM, vampire("daeva", REQUIEM), {"bashing": 3, "vitae": 5}, move)
    assert outcome.changes == {"bashing": -2, "vitae": -1}


def test_a_lost_tally_costs_one_hunger_however_long_it_is():
    assert moves.settle_tally(4, lost=True).steps == {"hunger": 1, "tally": -4}
    assert moves.settle_tally(4, lost=False).steps == {"hunger": 0, "tally": -4}


@pytest.mark.parametrize(
    ("heals", "left"), [(True, {"stains": 1}), (False, {"stains": 1, LIGHT: 2})]
)
def test_the_nights_end_leaves_stains_and_only_the_wounds_that_are_kept(heals, left):
    stored = {"hunger": 4, "stains": 1, LIGHT: 2}
    assert moves.make(LOTN, BRUJAH, stored, rest(LOTN, BRUJAH, stored, heals)).stored == left


def test_a_fleeting_condition_ends_unless_it_is_kept():
    assert condition_ends("prone", kept=False, dropped=False)
    assert not condition_ends("prone", kept=True, dropped=False)


def test_a_lasting_condition_stays_unless_it_is_dropped():
    assert not condition_ends("torpor", kept=False, dropped=False)
    assert condition_ends("torpor", kept=False, dropped=True)


def test_a_blood_surge_cannot_be_kept():
    assert condition_ends(SURGE, kept=True, dropped=False)


def test_a_visitor_leaves_unless_she_is_expected_again_or_kept():
    assert visitor_leaves(is_expected_again=False, kept=False, dropped=False)
    assert not visitor_leaves(is_expected_again=False, kept=True, dropped=False)
    assert not visitor_leaves(is_expected_again=True, kept=False, dropped=False)
    assert visitor_leaves(is_expected_again=True, kept=False, dropped=True)
