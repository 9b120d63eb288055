"""Random legal characters are accepted, and no one illegal change to them goes unnoticed."""

from random import Random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from demo.sheets import deal_sheet
from rulebook.character.grants import predator_of
from rulebook.character.sheet import kind_of
from rulebook.learning import creation
from rulebook.rulesets.house import HouseRules
from tests.rulebook.sheets import LOTN, REQUIEM, codes

STORY = {"convictions": ["Pay debts"], "touchstones": ["A nurse"], "aspirations": ["a", "b", "c"]}
GULLETS = ("bagger", "graverobber")


def verdict(rules, sheet):
    """The codes of the refusals, and of the flags."""
    broken = [*creation.check_counts(rules, sheet), *creation.check_lists(rules, sheet, sheet)]
    return codes(broken), codes(creation.flags(rules, sheet, sheet, STORY))


def dealt(clan, rules=LOTN, predator="", creature="vampire", seed=1):
    return deal_sheet(Random(seed), rules, creature, clan, predator=predator)


def illegal_changes(rules, sheet):
    """Each is one trait with a new rating."""
    for trait, dots in sheet.traits.items():
        entry = rules.traits.entry(trait)
        if kind_of(trait) in ("attribute", "skill", "discipline", "potency", "humanity"):
            yield from ((trait, dots + 1), (trait, dots - 1))
        elif kind_of(trait) in ("background", "merit", "ritual", "ceremony"):
            yield from ((trait, dots + 1), (trait, 0))
        elif entry and kind_of(trait) == "flaw":
            yield from ((trait, entry.dots[-1] + 1), (trait, 0))
        else:
            yield trait, 0
    yield from (("merit:pet-dragon", 3), ("specialty:dragons-science", 1), ("flaw:cursed-egg", 1))
    yield ("generation", 4) if rules is LOTN else ("coil:coil-of-ziva", 1)


def check(rules, sheet, dice):
    assert verdict(rules, sheet) == (set(), set())
    for trait, dots in dice.sample(list(illegal_changes(rules, sheet)), 4):
        assert any(verdict(rules, sheet.with_ratings({trait: dots}))), (trait, dots)


@pytest.mark.parametrize("clan", LOTN.clans)
@settings(max_examples=2, phases=[Phase.generate])
@given(seed=st.integers(0, 10_000))
def test_every_clan_with_every_predator_type(clan, seed):
    for predator in (x.slug for x in LOTN.traits.of_kind("predator_type")):
        if clan != "ventrue" or predator not in GULLETS:
            dice = Random(f"{seed}{clan}{predator}")
            check(LOTN, deal_sheet(dice, LOTN, "vampire", clan, predator=predator), dice)


@settings(max_examples=30, phases=[Phase.generate])
@given(
    st.integers(0, 10_000), st.sampled_from([*REQUIEM.clans]), st.sampled_from(["vampire", "ghoul"])
)
def test_every_clan_of_requiem(seed, clan, creature):
    check(REQUIEM, dealt(clan, REQUIEM, creature=creature, seed=seed), Random(seed))


@pytest.mark.parametrize("predator", GULLETS)
def test_a_ventrue_cannot_take_a_predator_type_that_grants_iron_gullet(predator):
    found = creation.check_predator(
        LOTN, dealt("ventrue"), LOTN.traits[f"predator_type:{predator}"]
    )
    assert codes(found) == {"prerequisite-unmet"}


@pytest.mark.parametrize(
    ("clan", "generation", "potency", "legal"),
    [
        ("brujah", 9, 2, True),
        ("brujah", 9, 1, True),  # only incomplete
        ("brujah", 9, 3, False),
        ("brujah", 13, 1, True),
        ("brujah", 4, 1, False),
        ("brujah", 14, 1, False),
        ("thin-blooded", 16, 0, True),
        ("thin-blooded", 13, 0, False),
    ],
)
def test_generation_bounds_blood_potency(clan, generation, potency, legal):
    sheet = dealt(clan, predator="siren").with_ratings(
        {"generation": generation, "potency": potency}
    )
    assert verdict(LOTN, sheet)[0] == (set() if legal else {"creation-unmet"})


def test_the_house_may_allow_older_blood():
    sheet = dealt("brujah", predator="siren").with_ratings({"generation": 8, "potency": 2})
    assert verdict(LOTN.with_house(HouseRules(lowest_generation=8)), sheet) == (set(), set())


def plain(clan="brujah", **traits):
    """With no predator type, merits, flaws or Backgrounds but these."""
    sheet = dealt(clan, predator="siren")
    kinds = ("predator_type", "merit", "flaw", "background", "advantage")
    gone = {trait: 0 for trait in sheet.traits if kind_of(trait) in kinds}
    seven = {"background:resources": 3, "background:herd": 3, "background:haven": 1}
    named = {x.replace("__", ":").replace("_", "-"): n for x, n in traits.items()}
    return sheet.with_ratings(gone | seven | named)


TWELVE = {"flaw__stake_bait": 5, "flaw__weak_willed": 4, "flaw__slow_healing": 3}
SIX = {
    "disadvantage__haven_haunted": 2,
    "disadvantage__haven_creepy": 2,
    "disadvantage__haven_compromised": 2,
}


@pytest.mark.parametrize(
    ("traits", "refused"),
    [
        ({}, set()),
        ({"merit__medium": 2}, {"creation-unmet"}),
        ({"merit__medium": 2, "flaw__impatient": 2}, set()),
        ({"merit__medium": 1, "flaw__impatient": 2}, {"creation-unmet"}),
        ({"merit__unbondable": 5, "merit__linguistics": 5, **TWELVE}, set()),
        (
            {"merit__unbondable": 5, "merit__linguistics": 5, "merit__viscosity": 1, **TWELVE},
            {"creation-unmet"},
        ),
        ({"merit__unbondable": 5, "flaw__long_bond": 2, **TWELVE}, {"excluded"}),
        ({"advantage__haven_cell": 3, "advantage__haven_zoo": 2, **SIX}, set()),
        ({"advantage__haven_cell": 3, "advantage__haven_zoo": 3, **SIX}, {"creation-unmet"}),
        ({"background__haven": 2, "background__herd": 2, "advantage__haven_zoo": 1}, set()),
        ({"background__haven": 0, "background__herd": 4}, {"max-dots"}),
        ({"background__herd": 0, "loresheet__golconda_overcoming_banes": 3}, set()),
        (
            {
                "background__herd": 0,
                "loresheet__golconda_satisfy_the_hunger": 1,
                "loresheet__firstlight_evasion": 2,
            },
            {"excluded"},
        ),
    ],
)
def test_what_buys_what_at_creation(traits, refused):
    assert verdict(LOTN, plain(**traits))[0] == refused


def test_a_thin_blood_takes_merits_and_flaws_in_pairs():
    alchemist = {
        "merit__thin_blood_alchemist": 1,
        "discipline__thin_blood_alchemy": 1,
        "power__haze": 1,
    }
    assert verdict(LOTN, plain("thin-blooded", **alchemist))[0] == {"creation-unmet"}
    assert verdict(LOTN, plain("thin-blooded", flaw__baby_teeth=1, **alchemist))[0] == set()


def test_a_ghoul_has_two_first_level_powers_of_her_domitors_clan():
    ghoul = dealt("ventrue", creature="ghoul")
    assert (verdict(LOTN, ghoul), len(ghoul.of_kind("power"))) == ((set(), set()), 2)
    for change in ({"clan": ["", "gangrel"]}, {"generation": [0, 13]}, {"power:awe": [0, 1]}):
        assert verdict(LOTN, ghoul.after(change))[0] == {"creation-unmet"}


def test_a_loresheets_grants_skip_prerequisites_and_nothing_else():
    wealth = {"loresheet__descendant_of_hardestadt_wealth": 1, "background__resources": 0}
    sheet = plain("ventrue", background__contacts=2, **wealth)
    assert verdict(LOTN, sheet)[0] == set()
    assert verdict(LOTN, sheet.with_ratings({"flaw:poor": 1}))[0] == {"excluded"}


def test_a_predator_types_flaw_cannot_be_left_off():
    assert verdict(LOTN, dealt("brujah", predator="cleaver").with_ratings({"flaw:dark-secret": 0}))[
        0
    ] == {"creation-unmet"}


def test_a_chronicles_predator_type_may_have_any_name_and_grant_a_skill():
    update = {"name": "Уличный кот", "grants": ("Athletics 1",), "humanity": 0}
    rules = LOTN.with_listings([LOTN.traits["predator_type:alleycat"].model_copy(update=update)])
    sheet = plain()
    assert predator_of(rules, sheet) is None
    chosen = creation.follow_choices(rules, sheet, sheet.with_choice("predator_type", "alleycat"))
    assert chosen.rating("skill:athletics") == sheet.rating("skill:athletics") + 1
    assert verdict(rules, chosen)[0] == set()
