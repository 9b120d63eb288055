import pytest

from rulebook.core.xp import number
from rulebook.learning.checks import (
    Resources,
    bought,
    check_donor,
    check_means,
    check_purchase,
    check_teacher,
)
from rulebook.learning.prices import Purchase, terms
from rulebook.rulesets.house import HouseRules
from tests.rulebook.sheets import LOTN, REQUIEM, codes, creature, vampire


def dot(discipline, power=""):
    return Purchase(f"discipline:{discipline}", power)


def price(sheet, purchase, rules=LOTN):
    return number(terms(rules, sheet, purchase).cost)


def broken(sheet, purchase, rules=LOTN):
    return codes(check_purchase(rules, sheet, purchase))


def lacking(sheet, purchase, rules=LOTN, **means):
    means = Resources("Isolde", **{"xp": 100_00, "actions_left": 3, **means})
    return codes(check_means(rules, purchase, terms(rules, sheet, purchase), means))


def test_a_ventrue_learns_dominate_with_one_action_and_phlegmatic_blood():
    ventrue = vampire("ventrue")
    dominate = dot("dominate", "compel")
    assert lacking(ventrue, dominate, resonance="phlegmatic", actions_left=1) == set()
    assert lacking(ventrue, dominate, resonance="choleric") == {"wrong-resonance"}
    assert lacking(ventrue, dominate) == {"wrong-resonance"}


def test_a_brujah_pays_5_and_then_10_for_two_first_level_powers():
    assert price(vampire("brujah"), dot("potence", "soaring-leap")) == 5
    assert price(vampire("brujah", potence=["soaring-leap"]), dot("potence", "prowess")) == 10


@pytest.mark.parametrize(("clan", "cost"), [("brujah", 10), ("caitiff", 12), ("ventrue", 14)])
def test_the_price_follows_the_blood(clan, cost):
    assert price(vampire(clan, celerity=1), dot("celerity")) == cost


def test_every_broken_rule_is_named_at_once():
    found = lacking(vampire("ventrue"), dot("oblivion"), xp=0, actions_left=None)
    assert found == {
        "no-open-period",
        "not-enough-xp",
        "wrong-resonance",
        "drink-needed",
        "teacher-needed",
    }


def test_only_the_first_dot_of_a_taught_discipline_needs_a_teacher_and_two_actions():
    first, second = (terms(LOTN, vampire("ventrue", oblivion=n), dot("oblivion")) for n in (0, 1))
    assert (first.teacher, first.drink, first.actions) == (True, True, 2)
    assert (second.teacher, second.drink, second.actions) == (False, True, 1)
    assert not terms(LOTN, vampire("lasombra"), dot("oblivion")).teacher
    one_action = LOTN.with_house(HouseRules(lesson_is_extra_action=False))
    assert terms(one_action, vampire("ventrue"), dot("oblivion")).actions == 1


def test_a_donor_is_any_vampire_who_has_the_discipline():
    assert codes(check_donor(LOTN, vampire("ventrue", celerity=1), "celerity")) == set()
    assert codes(check_donor(LOTN, vampire("brujah"), "celerity")) == {"donor-lacks-discipline"}
    assert codes(check_donor(LOTN, creature("ghoul", celerity=1), "celerity")) == {
        "donor-not-vampire"
    }
    assert codes(check_donor(LOTN, vampire("brujah"), "")) == set()


def test_a_teacher_has_the_discipline_and_in_lotn_has_it_in_clan():
    assert codes(check_teacher(LOTN, vampire("hecata", oblivion=1), "oblivion")) == set()
    for teacher in (vampire("hecata"), vampire("ventrue", oblivion=5)):
        assert codes(check_teacher(LOTN, teacher, "oblivion")) == {"teacher-not-qualified"}
    assert codes(check_teacher(REQUIEM, vampire("daeva", REQUIEM, auspex=1), "auspex")) == set()


def test_a_thin_blood_needs_the_merit_and_keeps_to_the_chosen_discipline():
    plain = vampire("thin-blooded")
    merited = plain.with_ratings({"merit:vampiric-discipline": 1})
    merited = merited.after({"chosen_discipline": ["", "auspex"]})
    auspex = dot("auspex", "heightened-senses")
    assert broken(plain, auspex) == {"merit-needed"}
    assert broken(merited, auspex) == set()
    assert broken(merited, dot("celerity", "cats-grace")) == {"not-chosen-discipline"}
    assert (price(merited, auspex), terms(LOTN, merited, auspex).drink) == (7, True)


def test_alchemy_is_for_thin_bloods_and_takes_no_merit_drink_or_resonance():
    alchemy = dot("thin-blood-alchemy", "haze")
    assert (
        broken(vampire("thin-blooded"), alchemy)
        == lacking(vampire("thin-blooded"), alchemy)
        == set()
    )
    assert broken(vampire("ventrue"), alchemy) == {"not-thin-blooded"}


@pytest.mark.parametrize(
    ("sheet", "purchase", "code"),
    [
        (vampire("ventrue"), dot("dominate"), "power-needed"),
        (vampire("ventrue"), dot("dominate", "mesmerize"), "power-too-high"),
        (vampire("ventrue", dominate=["compel"]), dot("dominate", "compel"), "power-known"),
        (vampire("ventrue"), dot("dominate", "awe"), "wrong-discipline"),
        (
            vampire("ventrue", dominate=2),
            dot("dominate", "submerged-directive"),
            "prerequisite-unmet",
        ),
        (vampire("ventrue", dominate=5), dot("dominate", "compel"), "max-dots"),
        (vampire("nosferatu", animalism=2), dot("animalism", "unliving-hive"), "amalgam-unmet"),
        (creature("ghoul"), Purchase("power:haze"), "not-thin-blooded"),
        (creature("mortal"), dot("dominate", "compel"), "not-a-vampire"),
        (vampire("ventrue", dominate=["compel"]), Purchase("power:cloud-memory"), "dot-needed"),
        (vampire("ventrue", wits=5), Purchase("attribute:wits"), "max-dots"),
        (vampire("tremere", blood_sorcery=1), Purchase("ritual:ward", level=2), "power-too-high"),
    ],
)
def test_what_the_sheet_refuses(sheet, purchase, code):
    assert broken(sheet, purchase) == {code}


def test_templeton_picks_unliving_hive_with_animalism_and_it_fills_that_slot_only():
    templeton = vampire("nosferatu", obfuscate=2, animalism=2)
    hive = dot("animalism", "unliving-hive")
    assert broken(templeton, hive) == set()
    after = bought(LOTN, templeton, hive)
    assert (after.dots("animalism"), after.dots("obfuscate")) == (3, 2)
    assert broken(
        vampire("nosferatu", obfuscate=2, animalism=3), dot("obfuscate", "unliving-hive")
    ) == {"wrong-discipline"}


def test_a_dot_that_came_without_its_power_is_filled_for_nothing():
    imported = vampire("ventrue", dominate=2, traits={"power:mesmerize": 1})
    compel = Purchase("power:compel")
    favor = Purchase("power:domitors-favor")
    assert (broken(imported, compel), price(imported, compel)) == (set(), 0)
    assert broken(imported, favor) == {"dot-needed"}  # the second dot's pick is taken


@pytest.mark.parametrize(
    ("rules", "sheet", "purchase", "cost"),
    [
        (LOTN, vampire("ventrue", wits=2), Purchase("attribute:wits"), 15),
        (LOTN, vampire("ventrue"), Purchase("skill:brawl"), 3),
        (LOTN, vampire("ventrue"), Purchase("potency"), 20),
        (LOTN, vampire("ventrue"), Purchase("humanity"), 24),
        (LOTN, vampire("ventrue", traits={"merit:herd": 2}), Purchase("merit:herd"), 3),
        (LOTN, vampire("tremere", blood_sorcery=2), Purchase("ritual:ward", level=2), 6),
        (LOTN, vampire("hecata", oblivion=1), Purchase("ceremony:summon", level=1), 3),
        (
            LOTN,
            vampire("thin-blooded", thin_blood_alchemy=["haze"]),
            Purchase("power:far-reach"),
            4,
        ),
        (LOTN, creature("ghoul"), Purchase("power:prowess"), 10),
        (REQUIEM, vampire("ventrue", REQUIEM, dominate=3), dot("dominate"), 3),
        (REQUIEM, vampire("ventrue", REQUIEM), dot("vigor"), 4),
        (REQUIEM, vampire("ventrue", REQUIEM), dot("cruac"), 4),
        (REQUIEM, vampire("ventrue", REQUIEM, wits=3), Purchase("attribute:wits"), 4),
        (REQUIEM, vampire("ventrue", REQUIEM), Purchase("specialty:knives"), 1),
        (REQUIEM, vampire("ventrue", REQUIEM), Purchase("potency"), 5),
        (REQUIEM, vampire("ventrue", REQUIEM, cruac=1), Purchase("power:rigor-mortis"), 0),
        (
            REQUIEM,
            vampire("ventrue", REQUIEM, cruac=["rigor-mortis"]),
            Purchase("power:pangs-of-proserpina"),
            2,
        ),
        (
            REQUIEM,
            vampire("ventrue", REQUIEM, resilience=3, vigor=1),
            Purchase("power:body-of-will"),
            2,
        ),
    ],
)
def test_what_else_xp_buys(rules, sheet, purchase, cost):
    assert (broken(sheet, purchase, rules), price(sheet, purchase, rules)) == (set(), cost)


def test_a_devotion_needs_its_dots():
    sheet = vampire("ventrue", REQUIEM, resilience=3)
    assert broken(sheet, Purchase("power:body-of-will"), REQUIEM) == {"prerequisite-unmet"}


def test_in_requiem_only_the_first_dot_of_a_signature_discipline_takes_blood_and_a_teacher():
    daeva = vampire("daeva", REQUIEM)
    lax = REQUIEM.with_house(HouseRules(signature_needs_teacher=False))
    assert lacking(daeva, dot("auspex"), REQUIEM) == {"drink-needed", "teacher-needed"}
    assert lacking(daeva, dot("obfuscate"), REQUIEM) == set()
    assert lacking(daeva, dot("majesty"), REQUIEM) == set()
    assert lacking(vampire("daeva", REQUIEM, auspex=1), dot("auspex"), REQUIEM) == set()
    assert lacking(daeva, dot("auspex"), lax) == set()
