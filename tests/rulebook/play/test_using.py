from random import Random

import pytest

from rulebook.core import dice
from rulebook.play import bodies, focus, rolls, using
from rulebook.play.natures import natures, natures_of, oppositions
from rulebook.play.using import Choices, Target, User
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.house import HouseRules
from rulebook.rulesets.rules import RULESETS, load
from tests.rulebook.dice import Loaded
from tests.rulebook.sheets import LOTN, REQUIEM, codes, creature, vampire

FULL = {"vitae": 10, "willpower": 3, "hunger": 1}
ANYBODY = Target("Jenny", creature("mortal"), attending=True)
VENTRUE = vampire("ventrue", REQUIEM, intelligence=3, expression=2, subterfuge=1, dominate=3)


def refusals(rules, sheet, power, *targets, state=None, **choices):
    user = User("Isolde", sheet, **{"levels": FULL, **(state or {})})
    return codes(using.refusals(rules, user, rules.powers[power], targets, Choices(**choices)))


def attempt(power, *targets, faces=(), sheet=VENTRUE, **choices):
    power = REQUIEM.powers[power]
    return rolls.attempt(REQUIEM, sheet, power, targets, Choices(**choices), Loaded(*faces))


def victim(kind="vampire", relents=False, resists=False, **ratings):
    return Target("Jenny", creature(kind, "", REQUIEM, **ratings), relents=relents, resists=resists)


def test_dominate_3_cannot_use_the_lying_mind_or_possession():
    assert refusals(REQUIEM, VENTRUE, "the-lying-mind") == {"power-too-high"}
    assert refusals(REQUIEM, VENTRUE, "possession", body_location="Here") == {"power-too-high"}
    assert not refusals(REQUIEM, VENTRUE, "entombed-command")


def test_a_power_that_is_picked_or_bought_has_to_be_on_the_sheet():
    assert refusals(LOTN, vampire("ventrue", dominate=5), "compel") == {"power-not-known"}
    assert refusals(REQUIEM, VENTRUE, "stalwart-servant") == {"power-not-known"}


def test_at_hunger_5_no_rouse_check_may_be_chosen():
    sheet = vampire("ventrue", dominate=["compel", "mesmerize"])
    starving = {"levels": {"hunger": 5}}
    assert refusals(LOTN, sheet, "mesmerize", state=starving) == {"cannot-pay"}
    assert not refusals(LOTN, sheet, "compel", state=starving)


def test_a_ghoul_uses_a_power_by_the_same_rules_and_has_no_hunger():
    ghoul = creature("ghoul", potence=["prowess"])
    assert not refusals(LOTN, ghoul, "prowess", state={"levels": {}})
    assert refusals(LOTN, ghoul, "soaring-leap") == {"power-not-known"}


@pytest.mark.parametrize("levels", [{"vitae": 0, "willpower": 3}, {"vitae": 5, "willpower": 0}])
def test_vitae_and_willpower_have_to_be_there(levels):
    sheet = vampire("nosferatu", REQUIEM, nightmare=5)
    assert refusals(REQUIEM, sheet, "mortal-terror", state={"levels": levels}) == {"cannot-pay"}


def test_the_limit_on_vitae_a_turn_holds_in_combat_alone():
    sheet = vampire("gangrel", REQUIEM, potency=2, protean=5)
    assert not refusals(REQUIEM, sheet, "primeval-miasma")
    assert not refusals(REQUIEM, sheet, "beasts-skin", state={"vitae_this_turn": 0})
    assert refusals(REQUIEM, sheet, "beasts-skin", state={"vitae_this_turn": 1}) == {"cannot-pay"}


def test_a_cost_that_is_a_range_is_chosen():
    power = REQUIEM.powers["lord-of-the-land"]
    assert using.price(power, Choices()) == {"vitae": 3, "willpower": 1}
    assert using.price(power, Choices(vitae=7))["vitae"] == 7
    assert dict(using.faults(power, Choices(vitae=10, rouse_failures=1))).keys() == {
        "vitae",
        "rouse_failures",
    }


@pytest.mark.parametrize(("odds", "hunger"), [(0, 2), (1, 0)])
def test_rouse_checks_are_thrown_at_the_houses_odds_unless_given(odds, hunger):
    rules = LOTN.with_house(HouseRules(rouse_success_chance=odds))
    power = LOTN.powers["form-of-mist"]
    assert using.payment(rules, power, Choices(), Random(1))["hunger"] == hunger
    assert using.payment(rules, power, Choices(rouse_failures=1), Random(1))["hunger"] == 1


def test_animalism_5_adds_five_dice_to_a_level_1_power():
    sheet = vampire("gangrel", REQUIEM, manipulation=2, animal_ken=3, animalism=5)
    parts = rolls.pool(REQUIEM, sheet, REQUIEM.powers["feral-whispers"])
    assert parts == [("Manipulation", 2), ("Animal Ken", 3), ("Animalism", 5)]


def test_being_unskilled_costs_three_dice_for_a_mental_skill_and_otherwise_one():
    sheet = vampire("mekhet", REQUIEM, wits=2, auspex=3)
    pools = [
        rolls.pool(REQUIEM, sheet, REQUIEM.powers[x])
        for x in ("the-spirits-touch", "beasts-hackles")
    ]
    assert list(map(dice.size, pools)) == [2, 4]


def test_a_devotion_adds_the_discipline_that_it_names():
    sheet = vampire("daeva", REQUIEM, empathy=1, majesty=4, nightmare=2)
    assert rolls.pool(REQUIEM, sheet, REQUIEM.powers["cross-contamination"])[-1] == ("Nightmare", 2)


def test_a_power_that_lists_no_attribute_simply_works():
    outcome = attempt("iron-edict", victim(resolve=5))
    assert (outcome.succeeded, outcome.own.parts, outcome.roll) == (True, [], None)


@pytest.mark.parametrize(
    ("kind", "parts"),
    [
        ("vampire", [("Resolve", 3), ("Blood Potency", 2)]),
        ("werewolf", [("Resolve", 3), ("Primal Urge", 2)]),
        ("promethean", [("Resolve", 3), ("Azoth", 2)]),
        ("mortal", [("Resolve", 3)]),
    ],
)
def test_in_a_contest_the_victim_adds_their_potency(kind, parts):
    assert attempt("mesmerize", victim(kind, resolve=3, potency=2)).fates[0].parts == parts


def test_a_tied_contest_goes_to_the_defender():
    one_success = [8, 1, 1, 1, 1, 1, 1, 1]
    assert not attempt("mesmerize", victim("mortal"), faces=[*one_success, 9]).succeeded
    assert attempt("mesmerize", victim("mortal"), faces=[*one_success, 7]).succeeded


def test_in_a_resisted_roll_potency_plays_no_part_and_the_best_resistance_counts():
    outcome = attempt(
        "entombed-command", victim(resolve=2), victim(resolve=3, potency=9), faces=[1] * 9
    )
    assert (
        dice.size(outcome.own.parts + outcome.resistance) == len(outcome.roll.dice) == 3 + 1 + 3 - 3
    )


def test_willpower_adds_three_dice_or_two_to_a_resistance():
    assert dice.size(attempt("mesmerize", spend_willpower=True).own.parts) == 8 + 3
    assert dice.size(attempt("mesmerize", victim("mortal", resists=True)).fates[0].parts) == 1 + 3
    assert dice.size(attempt("entombed-command", victim(resists=True)).resistance) == -1 - 2
    assert refusals(REQUIEM, VENTRUE, "entombed-command", victim(resists=True)) == {"no-willpower"}


def test_a_target_who_relents_is_affected_whatever_the_dice():
    outcome = attempt("mesmerize", victim(relents=True), victim(), faces=[1] * 10)
    assert [fate.succeeded for fate in outcome.fates] == [True, False]


def test_a_result_from_the_table_rolls_nothing_and_still_shows_the_pools():
    outcome = attempt("mesmerize", victim(), succeeded=False)
    assert (outcome.succeeded, outcome.roll, outcome.fates[0].roll) == (False, None, None)
    assert (dice.size(outcome.own.parts), dice.size(outcome.fates[0].parts)) == (8, 2)


@pytest.mark.parametrize("sight", ["technology", "none"])
def test_in_lotn_the_target_is_seen_with_ones_own_senses(sight):
    sheet = vampire("ventrue", dominate=["compel"])
    assert refusals(LOTN, sheet, "compel", ANYBODY, sight=sight) == {"no-line-of-sight"}
    assert not refusals(REQUIEM, VENTRUE, "mesmerize", ANYBODY, sight=sight)


def test_a_refusal_names_every_broken_rule():
    absent = Target("Jenny", creature("mortal"), there=False)
    assert refusals(LOTN, vampire("brujah"), "possession", absent, miles=80) == {
        "power-not-known",
        "no-line-of-sight",
        "no-focus",
        "out-of-range",
        "body-location-needed",
    }


@pytest.mark.parametrize(("boundary", "reach"), [(None, 75), (10, 10), (500, 75)])
def test_senses_reach_75_miles_or_the_boundary(boundary, reach):
    rules = LOTN.with_house(HouseRules(boundary_miles=boundary))
    assert not codes(bodies.journey_refusals(rules, True, reach, "The crypt"))
    assert codes(bodies.journey_refusals(rules, True, reach + 0.1, "The crypt")) == {"out-of-range"}


def test_the_transformed_use_other_powers_but_no_weapons():
    sheet = vampire("brujah", celerity=["cats-grace", "bulletstorm"])
    wolf = {"transformed": True}
    assert not refusals(LOTN, sheet, "cats-grace", state=wolf)
    assert refusals(LOTN, sheet, "bulletstorm", state=wolf) == {"transformed"}
    assert refusals(LOTN, sheet, "cats-grace", state=wolf, weapon=True) == {"transformed"}


def test_who_counts_as_mortal():
    mortal = [creature("mortal"), creature("ghoul"), vampire("thin-blooded")]
    others = [vampire("brujah"), *map(creature, ("changeling", "mage", "werewolf"))]
    for spelling in ("resiliency", "resilience"):
        others.append(vampire("thin-blooded", traits={f"merit:vampiric-{spelling}": 1}))
    assert all(bodies.counts_as_mortal(LOTN, sheet) for sheet in mortal)
    assert not any(bodies.counts_as_mortal(LOTN, sheet) for sheet in others)


def test_any_aimed_power_is_an_attack_unless_it_is_physical_and_harmless():
    attacks = ["scry-the-soul", "daunt", "staggering-strike", "valeren"]  # the last is part Auspex
    assert all(focus.is_attack(LOTN, LOTN.powers[slug]) for slug in attacks)
    assert not focus.is_attack(LOTN, LOTN.powers["coagulate"])


@pytest.mark.parametrize("ruleset", RULESETS)
def test_the_oppositions_name_only_what_the_catalogue_has(ruleset):
    assert {x for nature in natures(ruleset).values() for x in nature.powers} <= {
        *load(ruleset).powers
    }
    assert {name for x in oppositions() for name in x.between} <= natures(ruleset).keys()


def test_a_chronicles_own_power_takes_after_its_discipline():
    assert natures_of(LOTN, Power(slug="obey", name="Obey", discipline="dominate")) == ["command"]
    assert natures_of(LOTN, LOTN.powers["forgetful-mind"]) == ["memory"]
