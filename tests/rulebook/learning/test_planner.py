import pytest

from rulebook.character.sheet import knows
from rulebook.learning.checks import bought, check_purchase
from rulebook.learning.planner import plan
from rulebook.learning.prices import terms
from tests.rulebook.sheets import LOTN, REQUIEM, codes, creature, vampire


def way(sheet, power, rules=LOTN):
    return plan(rules, sheet, rules.powers[power])


def test_an_amalgam_takes_dots_in_both_disciplines():
    found = way(vampire("ventrue"), "unliving-hive")
    assert found.cost == (7 + 14 + 21 + 7 + 14) * 100
    assert (found.actions, found.periods(3), len(found.drinks), found.teachers) == (5, 2, 5, [])
    assert sorted(found.resonances) == ["animal"] * 3 + ["melancholic"] * 2
    assert found.steps[-1].purchase.power == "unliving-hive"


def test_prerequisite_powers_are_picked_on_the_way_and_cost_no_extra_dot():
    found = way(vampire("ventrue"), "conditioning")
    assert found.cost == (5 + 10 + 15 + 20) * 100
    assert "submerged-directive" in [step.purchase.power for step in found.steps]


def test_a_lesson_is_not_split_between_periods():
    found = way(vampire("ventrue"), "masque-of-death")
    assert (found.teachers, found.actions) == (["oblivion"], 3)
    assert [found.periods(budget) for budget in (3, 2, 1)] == [1, 2, None]


def test_a_formula_is_cheaper_than_another_dot():
    found = way(vampire("thin-blooded", thin_blood_alchemy=["haze"]), "far-reach")
    assert ([step.purchase.trait for step in found.steps], found.cost) == (["power:far-reach"], 400)


def test_a_devotion_comes_after_its_dots():
    found = way(vampire("ventrue", REQUIEM, resilience=1), "body-of-will", REQUIEM)
    assert (found.cost, found.actions) == ((3 + 3 + 4 + 2) * 100, 3)


@pytest.mark.parametrize(
    ("sheet", "power", "code"),
    [
        (vampire("ventrue", dominate=["compel"]), "compel", "power-known"),
        (vampire("thin-blooded"), "compel", "merit-needed"),
        (vampire("ventrue"), "haze", "not-thin-blooded"),
        (creature("mortal"), "compel", "not-a-vampire"),
        (
            vampire("brujah", potence=[x.slug for x in LOTN.powers_of("potence")[1:6]]),
            "prowess",
            "max-dots",
        ),
    ],
)
def test_where_there_is_no_way_it_says_why(sheet, power, code):
    found = way(sheet, power)
    assert (found.steps, codes(found.refusals)) == ((), {code})


@pytest.mark.parametrize(
    ("rules", "clan"), [(LOTN, "ventrue"), (LOTN, "caitiff"), (REQUIEM, "mekhet")]
)
def test_every_power_in_the_catalogue_has_a_legal_way_at_the_stated_cost(rules, clan):
    for goal in rules.powers.values():
        sheet = vampire(clan, rules)
        paid = 0
        found = plan(rules, sheet, goal)
        if goal.discipline == "thin-blood-alchemy":
            continue
        for step in found.steps:
            assert list(check_purchase(rules, sheet, step.purchase)) == []
            paid += terms(rules, sheet, step.purchase).cost
            sheet = bought(rules, sheet, step.purchase)
        assert (knows(rules, sheet, goal), paid) == (True, found.cost), goal.slug
