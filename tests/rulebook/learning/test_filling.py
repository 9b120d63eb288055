"""“Fill in the rest for me”."""

from random import Random

import pytest

from demo.sheets import deal_sheet
from rulebook.character.grants import predators_cover
from rulebook.character.sheet import faults, kind_of, starting_sheet
from rulebook.learning import creation
from rulebook.learning.allowances import counts
from rulebook.learning.filling import FILLERS, fill
from rulebook.learning.filling.story import fill_story
from rulebook.learning.legality import breaches
from rulebook.learning.listed import lacks_sphere
from rulebook.learning.prices import Purchase
from rulebook.rulesets.house import HouseRules
from rulebook.rulesets.leanings import leanings_of
from tests.rulebook.sheets import LOTN, REQUIEM, creature, vampire

BOTH = pytest.mark.parametrize("rules", [LOTN, REQUIEM], ids=["lotn", "requiem"])


def refusals(rules, sheet):
    return [
        *faults(rules, sheet),
        *creation.check_counts(rules, sheet),
        *creation.check_lists(rules, sheet, sheet),
        *breaches(rules, sheet).values(),
    ]


def remarks(rules, sheet):
    told = fill_story(rules, sheet, {})
    return refusals(rules, sheet) + creation.flags(rules, sheet, sheet, told)


def closing(rules, availability, *listings):
    return rules.with_listings(
        x.model_copy(update={"availability": availability}) for x in listings
    )


def part_of(dice, rules, whole):
    """Some of a legal sheet, as its player might have left it half way."""
    share = dice.random()
    start = starting_sheet(rules, whole.creature, whole.clan)
    sheet = start
    if dice.random() < share:
        chosen = sheet.with_choice("predator_type", whole.choice("predator_type"))
        sheet = creation.follow_choices(rules, sheet, chosen)
    granted = predators_cover(rules, whole).granted
    for trait, dots in sorted(whole.traits.items()):
        if kind_of(trait) in ("predator_type", "potency", "humanity") or granted[trait]:
            continue
        if kind_of(trait) in ("attribute", "skill", "discipline"):
            dots = dice.choice([dots, dice.randint(1, dots)])
        more = creation.follow_choices(rules, sheet, sheet.with_ratings({trait: dots}))
        is_legal = not (creation.check_lists(rules, more, more) or breaches(rules, more))
        if dice.random() < share and is_legal:
            sheet = more
    return sheet


@BOTH
def test_every_clan_is_filled_from_nothing_with_nothing_to_query(rules):
    for clan in rules.clans:
        sheet = fill(rules, starting_sheet(rules, "vampire", clan))
        assert remarks(rules, sheet) == [], clan
        assert fill(rules, sheet) == sheet


def check_partial_sheets(rules, seeds):
    for seed in seeds:
        dice = Random(seed)
        clan = dice.choice(sorted(rules.clans))
        kind = "ghoul" if rules.clans[clan].blood == "clan" and seed % 7 == 0 else "vampire"
        partial = part_of(dice, rules, deal_sheet(dice, rules, kind, clan))
        filled = fill(rules, partial)
        assert refusals(rules, filled) == [], seed
        assert [x for x in counts(rules, filled) if x.left] == [], seed
        kept = {x: dots for x, dots in partial.traits.items() if not lacks_sphere(rules, x)}
        kept.pop("humanity", None)  # a predator type may lower it
        assert [x for x, dots in kept.items() if filled.rating(x) < dots] == [], seed


@BOTH
def test_any_legal_part_of_a_sheet_is_completed_with_no_refusal(rules):
    check_partial_sheets(rules, range(12))


@pytest.mark.slow
@pytest.mark.sqlite_only
@BOTH
def test_many_more_parts_of_sheets_are_completed(rules):
    check_partial_sheets(rules, range(12, 70))


@BOTH
def test_the_steps_one_by_one_make_a_whole_sheet_too(rules):
    for clan in list(rules.clans)[-3:]:
        sheet = starting_sheet(rules, "vampire", clan)
        for step in sorted(FILLERS):
            sheet = fill(rules, sheet, step)
        assert refusals(rules, sheet) == [], clan


def test_a_step_fills_only_itself_and_keeps_her_ratings():
    before = vampire("tremere", strength=4, intelligence=2)
    after = fill(LOTN, before, "attributes")
    assert {kind_of(x) for x in before.changes_to(after)} == {"attribute"}
    assert (after.rating("attribute:strength"), after.rating("attribute:intelligence")) == (4, 2)


def test_it_suits_the_clan():
    tremere = fill(LOTN, vampire("tremere"))
    assert (tremere.rating("attribute:intelligence"), tremere.rating("skill:occult")) == (4, 3)
    assert tremere.of_kind("discipline") == {"blood-sorcery": 2, "auspex": 1, "dominate": 1}
    assert fill(LOTN, vampire("brujah")).rating("skill:brawl") == 3


def test_it_passes_over_what_the_club_has_closed():
    usual = fill(LOTN, vampire("ventrue"))
    wanted = ("sect:camarilla", "background:resources", "background:haven", "sphere:finance")
    listed = [LOTN.traits[x] for x in wanted]
    powers = [LOTN.powers[x] for x in usual.of_kind("power") if LOTN.powers[x].level == 2]
    for availability in ("banned", "restricted"):
        rules = closing(LOTN, availability, LOTN.disciplines["fortitude"], *listed, *powers)
        sheet = fill(rules, vampire("ventrue"))
        assert remarks(rules, sheet) == []
        assert not sheet.dots("fortitude")


def test_it_keeps_to_the_clubs_generations():
    rules = LOTN.with_house(HouseRules(lowest_generation=8, highest_generation=9))
    sheet = fill(rules, vampire("ventrue"))
    assert (sheet.rating("generation"), sheet.potency) == (9, 2)
    assert remarks(rules, sheet) == []


@BOTH
def test_a_clubs_own_clan_is_filled_by_its_disciplines(rules):
    own = rules.clans["gangrel"].model_copy(update={"slug": "ours", "name": "Ours"})
    rules = rules.with_listings([own])
    assert remarks(rules, fill(rules, vampire("ours", rules))) == []


def test_it_leaves_her_the_power_that_she_bought_with_starting_xp():
    usual = next(iter(fill(LOTN, vampire("ventrue"), "powers").of_kind("power")))
    bought = [Purchase(f"discipline:{LOTN.powers[usual].discipline}", usual)]
    sheet = fill(LOTN, vampire("ventrue"), purchases=bought)
    assert refusals(LOTN, sheet) == []
    assert creation.spend(LOTN, sheet, bought)[0][0].refusals == []


def test_it_gives_no_skill_that_her_flaw_rules_out():
    archaic = vampire("thin-blooded", traits={"flaw:archaic": 2})
    assert not fill(LOTN, archaic, "skills").rating("skill:science")


def test_too_many_dots_are_left_for_her_to_take_back():
    before = vampire("brujah", strength=5, wits=5)
    assert fill(LOTN, before).of_kind("attribute") == before.of_kind("attribute")


def test_a_ghoul_gets_powers_and_no_dots():
    ghoul = fill(LOTN, creature("ghoul", "ventrue"))
    assert (len(ghoul.of_kind("power")), ghoul.of_kind("discipline")) == (2, {})


def test_her_story_gets_a_touchstone_for_each_conviction_and_keeps_her_words():
    told = {"concept": ["A nun"], "convictions": ["One", "Two"], "touchstones": ["Her abbess"]}
    grown = fill_story(LOTN, vampire("ventrue"), told)
    assert list(grown) == ["touchstones"]
    assert (grown["touchstones"][0], len(set(grown["touchstones"]))) == ("Her abbess", 2)


@BOTH
def test_every_leaning_names_something_in_its_ruleset(rules):
    leanings = leanings_of(rules.ruleset.slug)
    lists = [
        leanings.usual,
        *leanings.by_type.values(),
        *(x.traits for x in leanings.clans.values()),
    ]
    assert [slug for each in lists for slug in each if not rules.named(slug)] == []
    assert leanings.clans.keys() == rules.clans.keys()


def test_a_restricted_power_is_left_for_her_to_pick_and_the_rest_is_filled():
    first_level = [x for x in LOTN.powers_of("celerity") if x.level == 1]
    sheet = fill(closing(LOTN, "restricted", *first_level), vampire("brujah", celerity=1), "powers")
    assert (sum(sheet.of_kind("discipline").values()), len(sheet.of_kind("power"))) == (4, 3)


def test_a_rating_that_is_too_high_is_named_rather_than_what_is_left():
    attributes = counts(LOTN, vampire("brujah", strength=4, wits=4))[0]
    assert attributes.found == "too many have 4 dots (Strength, Wits)"
    assert attributes.left == ""
