"""Unliving Hive is Animalism 3, with Obfuscate 2."""

from rulebook.learning import slots
from rulebook.learning.checks import bought
from rulebook.learning.legality import breaches, check_buying
from rulebook.learning.planner import plan
from rulebook.learning.prices import Purchase, terms
from rulebook.learning.requests import Logged, check_turn
from rulebook.rulesets.house import HouseRules
from tests.rulebook.sheets import LOTN, codes, vampire

EITHER = LOTN.with_house(HouseRules(amalgam_slot="either"))
HIVE = "unliving-hive"
WITH_OBFUSCATE = Purchase("discipline:obfuscate", HIVE)


def ordinary(discipline, number):
    plain = [x for x in LOTN.powers_of(discipline) if not (x.amalgam or x.prerequisite_powers)]
    return [x.slug for x in plain[:number]]


def templeton(animalism=3, obfuscate=2):
    powers = {"animalism": ordinary("animalism", animalism)}
    return vampire("nosferatu", obfuscate=ordinary("obfuscate", obfuscate), **powers)


def test_a_dot_of_the_second_discipline_brings_it_only_by_the_house_rule():
    assert codes(check_buying(LOTN, templeton(), WITH_OBFUSCATE)) == {"wrong-discipline"}
    assert not check_buying(EITHER, templeton(), WITH_OBFUSCATE)
    offered = [HIVE in [x.slug for x in slots.picks_of(y, "obfuscate")] for y in (LOTN, EITHER)]
    assert offered == [False, True]


def test_that_dot_must_reach_its_level_and_the_other_discipline_is_still_needed():
    assert codes(check_buying(EITHER, templeton(obfuscate=1), WITH_OBFUSCATE)) == {"power-too-high"}
    assert codes(check_buying(EITHER, templeton(animalism=1), WITH_OBFUSCATE)) == {"amalgam-unmet"}


def test_the_dot_stays_filled_and_the_sheet_legal_when_the_rule_is_changed_back():
    for animalism in (2, 3):
        after = bought(EITHER, templeton(animalism), WITH_OBFUSCATE)
        another = Purchase(f"power:{ordinary('obfuscate', 3)[-1]}")
        for rules in (EITHER, LOTN):
            assert not breaches(rules, after)
            assert codes(check_buying(rules, after, another)) == {"dot-needed"}


def test_a_waiting_request_outlasts_the_rule():
    logged = Logged(WITH_OBFUSCATE, terms(EITHER, templeton(), WITH_OBFUSCATE))
    assert not check_turn(LOTN, templeton(), [], logged)


def test_an_amalgam_moves_over_to_leave_an_empty_dot_for_another_power():
    sheet = templeton(2).with_ratings(
        {"discipline:animalism": 3, "discipline:obfuscate": 3, f"power:{HIVE}": 1}
    )
    third = Purchase(f"power:{ordinary('animalism', 3)[-1]}")
    assert codes(check_buying(LOTN, sheet, third)) == {"dot-needed"}
    assert not check_buying(EITHER, sheet, third)


def test_the_planner_takes_the_cheaper_discipline():
    steps = plan(EITHER, templeton(), LOTN.powers[HIVE]).steps
    assert [x.purchase for x in steps] == [WITH_OBFUSCATE]
