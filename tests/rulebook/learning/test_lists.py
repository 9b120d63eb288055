"""Listed traits: their ratings, prerequisites, grants and flags."""

import pytest
from django.utils.text import slugify

from rulebook.character import needs
from rulebook.character.grants import predators_cover
from rulebook.character.sheet import trait_name
from rulebook.core import words
from rulebook.learning.checks import bought, check_purchase, purchase_flags
from rulebook.learning.creation import follow_choices
from rulebook.learning.listed import as_held
from rulebook.learning.planner import plan_trait
from rulebook.learning.prices import Purchase, terms
from rulebook.learning.requests import Logged, check_reversal, project
from tests.rulebook.sheets import LOTN, REQUIEM, codes, creature, vampire


def holding(*traits, clan="gangrel", rules=LOTN, **ratings):
    """`holding("background:mask 2")`."""
    pairs = ((*trait.split(), 1)[:2] for trait in traits)
    return vampire(clan, rules, traits={trait: int(dots) for trait, dots in pairs}, **ratings)


def refused(sheet, trait, rules=LOTN):
    return codes(check_purchase(rules, sheet, Purchase(trait)))


def priced(sheet, trait, rules=LOTN):
    found = terms(rules, sheet, Purchase(trait))
    return found.rating, found.cost // 100


def flagged(sheet, trait, rules=LOTN):
    return codes(purchase_flags(rules, sheet, Purchase(trait), priced(sheet, trait, rules)[0]))


def marked(trait, availability):
    entry = LOTN.traits[trait].model_copy(update={"availability": availability})
    return LOTN.with_listings([entry])


@pytest.mark.parametrize(
    ("rules", "sizes"),
    [
        (LOTN, {"merit": 28, "flaw": 46, "background": 8, "advantage": 29, "disadvantage": 9}),
        (LOTN, {"loresheet": 72, "predator_type": 13, "ritual": 25, "ceremony": 20, "sphere": 16}),
        (REQUIEM, {"merit": 206, "coil": 7, "scale": 16, "covenant": 6, "mask": 27, "bane": 12}),
    ],
)
def test_the_whole_lists_are_there_under_their_names(rules, sizes):
    assert {kind: len(rules.traits.of_kind(kind)) for kind in sizes} == sizes
    for entry in rules.traits.values():
        assert entry.slug == slugify(entry.name) == words.slugify(entry.name)
        assert list(rules.faults(entry)) == []
        lines = map(needs.read, (*entry.excludes, *entry.grants))
        assert all(rules.named(term.name) for line in lines for term in line.terms)


def test_iron_gullet_costs_nine_at_once_and_is_closed_to_a_ventrue():
    assert priced(holding(), "merit:iron-gullet") == (3, 9)
    assert refused(holding(), "merit:iron-gullet") == set()
    assert refused(holding(clan="ventrue"), "merit:iron-gullet") == {"prerequisite-unmet"}


def test_a_13th_generation_vampire_with_blood_potency_3_cannot_buy_4():
    assert refused(holding(generation=13, potency=3), "potency") == {"max-dots"}
    assert refused(holding(generation=11, potency=3), "potency") == set()
    assert refused(holding("predator_type:bagger", potency=2), "potency") == {"max-dots"}


@pytest.mark.parametrize(
    ("sheet", "trait", "expected"),
    [
        (holding("merit:iron-gullet 3"), "merit:iron-gullet", {"max-dots"}),
        (holding("background:herd 3"), "background:herd", {"max-dots"}),
        (holding("background:herd-students"), "background:herd-nurses", {"max-dots"}),
        (holding("background:contacts-police 2"), "background:contacts-press", set()),
        (holding(potency=3), "merit:iron-gullet", {"prerequisite-unmet"}),
        (holding(), "merit:cobbler", {"prerequisite-unmet"}),
        (holding("background:mask-dr-weiss 2"), "merit:cobbler", set()),
        (holding("background:haven"), "background:haven", {"prerequisite-unmet"}),
        (holding("background:haven", "merit:resources"), "background:haven", set()),
        (holding(), "advantage:haven-library", {"prerequisite-unmet"}),
        (holding("flaw:poor"), "background:resources", {"excluded"}),
        (holding("flaw:long-bond 2"), "merit:short-bond", {"excluded"}),
        (holding("flaw:known-corpse 2"), "background:mask", {"excluded"}),
        (holding("flaw:archaic 2"), "skill:technology", {"excluded"}),
        (holding(), "merit:unbondable", {"prerequisite-unmet"}),
        (holding(), "merit:day-drinker", {"prerequisite-unmet"}),
        (holding(clan="thin-blooded"), "merit:day-drinker", set()),
        (creature("ghoul"), "merit:blood-empathy", set()),
        (creature("ghoul"), "merit:eat-food", {"prerequisite-unmet"}),
        (
            holding("loresheet:golconda-satisfy-the-hunger"),
            "loresheet:firstlight-evasion",
            {"excluded"},
        ),
        (holding("sect:anarch"), "loresheet:scion-of-lucretia-armistice", {"prerequisite-unmet"}),
        (holding(blood_sorcery=2), "ritual:firewalker", {"power-too-high"}),
        (holding(blood_sorcery=3), "ritual:firewalker", set()),
        (holding(academics=1), "specialty:history-academics", set()),
        (holding(academics=1, brawl=2), "specialty:boxing-brawl", {"prerequisite-unmet"}),
    ],
)
def test_what_the_lists_refuse(sheet, trait, expected):
    assert refused(sheet, trait) == expected


@pytest.mark.parametrize(
    ("held", "trait", "expected", "price"),
    [
        ((), "merit:trained-observer", {"prerequisite-unmet"}, (1, 1)),
        (
            ("merit:trained-observer", "attribute:composure 3"),
            "merit:trained-observer",
            set(),
            (3, 2),
        ),
        (("merit:anonymity",), "merit:fame", {"excluded"}, (1, 1)),
        (("merit:kindred-status-city",), "merit:attache", {"prerequisite-unmet"}, (1, 1)),
        (("merit:kindred-status-invictus",), "merit:attache", set(), (1, 1)),
        (("merit:invictus-status",), "merit:attache", set(), (1, 1)),
        ((), "coil:coil-of-the-wyrm", set(), (1, 4)),
        (("mystery:coil-of-the-wyrm",), "coil:coil-of-the-wyrm", set(), (1, 3)),
        (
            ("mystery:coil-of-the-voivode",),
            "scale:blood-cleansing-ritual",
            {"prerequisite-unmet"},
            (1, 2),
        ),
        (("coil:coil-of-the-voivode",), "scale:blood-cleansing-ritual", set(), (1, 2)),
    ],
)
def test_requiems_lists(held, trait, expected, price):
    sheet = holding(*held, rules=REQUIEM)
    assert (refused(sheet, trait, REQUIEM), priced(sheet, trait, REQUIEM)) == (expected, price)


def test_banned_is_refused_and_restricted_off_list_and_unchecked_are_flagged():
    assert refused(holding(), "merit:medium", marked("merit:medium", "banned")) == {"banned"}
    police = marked("sphere:police", "banned")
    assert refused(holding(), "background:contacts-police", police) == {"banned"}
    restricted = marked("merit:medium", "restricted")
    assert refused(holding(), "merit:medium", restricted) == set()
    assert flagged(holding(), "merit:medium", restricted) == {"restricted"}
    assert flagged(holding(), "merit:pet-dragon") == {"off-list"}
    assert flagged(holding(), "merit:medium-sized-dragon") == {"off-list"}
    assert flagged(holding(), "background:mask") == {"unchecked"}
    assert flagged(holding(), "background:contacts-my-cousin") == {"incomplete"}
    for trait in ("merit:medium", "background:contacts-media-press", "specialty:dragons-science"):
        assert flagged(holding(), trait) == set()


def test_a_stored_trait_counts_as_the_lists_where_its_name_fits():
    old = holding("merit:haven", "merit:vampiric-discipline", "background:herd-students")
    assert as_held(LOTN, old, "background:haven") == "merit:haven"
    assert as_held(LOTN, old, "background:herd") == "background:herd-students"
    assert trait_name(LOTN, "merit:vampiric-discipline") == "Discipline Affinity"
    assert trait_name(LOTN, "background:contacts-police") == "Contacts (Police)"


def test_a_dot_logged_before_the_lists_is_given_as_it_was_paid():
    one_dot = terms(LOTN, holding(), Purchase("merit:pet-dragon"))
    after = project(LOTN, holding(), [Logged(Purchase("merit:iron-gullet"), one_dot)])
    assert after.rating("merit:iron-gullet") == 1


def test_a_predator_type_comes_on_top_and_goes_again():
    own = holding("background:resources 2")
    alleycat = follow_choices(LOTN, own, own.with_choice("predator_type", "alleycat"))
    assert (alleycat.rating("background:resources"), alleycat.rating("humanity")) == (3, 6)
    assert [(x.text, left) for x, left in predators_cover(LOTN, alleycat).open] == [
        ("Contacts (Underworld) or Contacts (Street) 2", 2)
    ]
    assert predators_cover(LOTN, alleycat.with_ratings({"background:contacts-police": 2})).open
    assert not predators_cover(LOTN, alleycat.with_ratings({"background:contacts-street": 2})).open
    chosen = alleycat.with_ratings({"background:contacts-street": 2})
    assert follow_choices(LOTN, chosen, chosen.with_choice("predator_type", "")) == own


def test_a_loresheet_gives_its_dots_and_leaves_the_others_to_be_placed_for_nothing():
    wealth = Purchase("loresheet:descendant-of-hardestadt-wealth")
    assert bought(LOTN, holding(clan="ventrue"), wealth).rating("background:resources") == 3
    soldier = Purchase("loresheet:sect-war-veteran-soldier")
    assert priced(holding(), soldier.trait) == (2, 6)
    sheet = bought(LOTN, holding(), soldier)
    costs = []
    assert priced(sheet, "background:fame") == (1, 3)
    for trait in ("herd", "herd", "resources", "resources"):
        costs.append(priced(sheet, f"background:{trait}")[1])
        sheet = bought(LOTN, sheet, Purchase(f"background:{trait}"))
    assert costs == [0, 0, 0, 3]


@pytest.mark.parametrize(("haven", "costs"), [(1, [3, 3, 3]), (2, [0, 3, 3]), (3, [0, 0, 3])])
def test_a_havens_free_dots_pay_for_its_first_advantages(haven, costs):
    sheet = holding(f"background:haven {haven}", "background:resources 3", "background:herd")
    paid = []
    for trait in ("advantage:haven-garage", "advantage:haven-cell", "advantage:haven-garage"):
        paid.append(priced(sheet, trait)[1])
        sheet = bought(LOTN, sheet, Purchase(trait))
    assert paid == costs


def test_a_dot_that_a_merit_rests_on_cannot_be_undone():
    sheet = holding("background:mask 2", "merit:cobbler")
    found = check_reversal(LOTN, sheet, {"background:mask": [1, 2]}, [])
    assert codes(found) == {"later-purchase-depends"}


def test_the_planner_meets_a_traits_prerequisites_first():
    def steps(rules, sheet, trait):
        return [(x.purchase.trait, x.terms.rating) for x in plan_trait(rules, sheet, trait).steps]

    masks = [("background:mask", n) for n in (2, 3)]
    assert steps(LOTN, holding("background:mask"), "merit:zeroed") == [*masks, ("merit:zeroed", 2)]
    walk = plan_trait(LOTN, holding(clan="tremere"), "ritual:blood-walk")
    assert ([x.purchase.power for x in walk.steps], walk.cost) == (["a-taste-for-blood", ""], 800)
    quick = holding(rules=REQUIEM, dexterity=2)
    assert steps(REQUIEM, quick, "merit:fast-reflexes") == [
        ("attribute:dexterity", 3),
        ("merit:fast-reflexes", 1),
    ]
    assert len(steps(REQUIEM, quick, "scale:flesh-graft-treatment")) == 5
    closed = plan_trait(LOTN, holding(clan="ventrue"), "merit:iron-gullet")
    assert (closed.steps, codes(closed.refusals)) == ((), {"prerequisite-unmet"})


def test_what_a_loresheet_grants_may_be_banned_restricted_or_ruled_out():
    pedigree = "loresheet:descendant-of-hardestadt-pedigree"
    ventrue = holding(clan="ventrue")
    assert refused(ventrue, pedigree, marked("merit:common-sense", "banned")) == {"banned"}
    assert flagged(ventrue, pedigree, marked("merit:calm-heart", "restricted")) == {"restricted"}
    assert refused(holding("flaw:no-haven 2"), "loresheet:convention-of-thorns-archivist") == {
        "excluded"
    }
