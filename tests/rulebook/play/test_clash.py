from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulebook.core import dice
from rulebook.play import clash, odds
from rulebook.play.clash import Basis
from tests.rulebook.dice import Loaded
from tests.rulebook.sheets import LOTN, REQUIEM, codes, creature, vampire


def pool(sheet, source, rules=REQUIEM):
    return dice.size(clash.base_pool(rules, sheet, rules.powers.get(str(source), source)))


def test_a_discipline_adds_its_dots_and_not_the_powers_level():
    seer = vampire("mekhet", REQUIEM, potency=2, auspex=4)
    parts = clash.base_pool(REQUIEM, seer, REQUIEM.powers["beasts-hackles"])
    assert parts == [("Blood Potency", 2), ("Auspex", 4)]


def test_a_devotion_adds_the_highest_of_its_prerequisites():
    assert pool(vampire("daeva", REQUIEM, auspex=2, vigor=5, majesty=4), "shatter-the-shroud") == 6
    assert pool(vampire("daeva", REQUIEM, dominate=1, majesty=4, vigor=5), "summoning") == 5


def test_an_amalgam_adds_the_higher_of_its_two_disciplines():
    assert pool(vampire("nosferatu", animalism=3, obfuscate=5), "unliving-hive", LOTN) == 6
    assert pool(vampire("nosferatu", animalism=3, obfuscate=2), "unliving-hive", LOTN) == 4


def test_a_rite_adds_the_dots_in_its_sorcery():
    assert pool(vampire("gangrel", REQUIEM, cruac=3, protean=5), "cheval") == 4


def test_other_creatures_go_by_dots_a_trait_or_their_best_resistance():
    wolf = creature("werewolf", rules=REQUIEM, potency=3)
    beast = creature("beast", rules=REQUIEM, potency=2, resolve=2, stamina=4, composure=3)
    assert clash.base_pool(REQUIEM, wolf, Basis(dots=2)) == [("Primal Urge", 3), ("Dots", 2)]
    assert clash.base_pool(REQUIEM, beast, Basis(resistance=True)) == [("Lair", 2), ("Stamina", 4)]
    assert pool(creature("mage", rules=REQUIEM, traits={"merit:fate": 3}), Basis(trait="fate")) == 4


def test_a_mortal_has_no_potency():
    assert pool(creature("mortal", rules=REQUIEM, potency=3), Basis(dots=2)) == 2


@pytest.mark.parametrize("facts", [{}, {"dots": 1, "trait": "wits"}, {"dots": 11}])
def test_a_basis_is_exactly_one_thing(facts):
    with pytest.raises(ValueError, match="Basis"):
        Basis(**facts)


@pytest.mark.parametrize(
    ("added", "durations"),
    [
        (0, "instant turns:2 hours:23 scene session passive until-ended indefinite"),
        (1, "night hours:24 days:1 days:6 nights:2"),
        (2, "week days:7 days:10 days:29 weeks:4"),
        (3, "month days:30 weeks:5 days:364"),
        (4, "year days:365 days:9999 permanent"),
    ],
)
def test_duration_adds_dice_rounded_down(added, durations):
    assert {dice.size(clash.bonuses(x)) for x in durations.split()} == {added}


def test_the_demon_and_the_vampire_who_probes_for_the_memory():
    demon = creature("demon", rules=REQUIEM, potency=2, manipulation=4)
    seer = vampire("mekhet", REQUIEM, potency=1, auspex=3)
    assert pool(demon, Basis(trait="manipulation")) + dice.size(clash.bonuses("permanent")) == 10
    assert pool(seer, "the-spirits-touch") + dice.size(clash.bonuses("instant", True)) == 7
    assert not codes(clash.willpower_refusals("The vampire", 3, present=True, aware=True))
    gone = clash.willpower_refusals("The demon", 3, present=False, aware=False)
    assert codes(gone) == {"not-present", "not-aware"}


def test_standing_face_to_face_is_not_being_aware_and_willpower_runs_out():
    assert codes(clash.willpower_refusals("Wren", 1, present=True, aware=False)) == {"not-aware"}
    assert codes(clash.willpower_refusals("Wren", 0, present=True, aware=True)) == {"no-willpower"}


def test_eight_and_up_succeed_and_each_ten_is_rolled_again():
    assert dice.roll(3, Loaded(7, 10, 10, 9, 8)) == ([7, 10, 10, 9, 8], 4)


@pytest.mark.parametrize("empty", [0, -2])
def test_a_chance_die_succeeds_on_a_ten_alone_and_is_not_rolled_again(empty):
    assert dice.roll(empty, Loaded(9)) == ([9], 0)
    assert dice.roll(empty, Loaded(10, 10)) == ([10], 1)


def test_only_those_tied_for_the_lead_roll_again():
    rolls = clash.roll_off([1, 1, 2], Loaded(8, 2, 9, 3, 1, 1, 1, 4, 8, 5))
    assert [[roll.successes for roll in own] for own in rolls] == [[1, 0, 0], [0], [1, 0, 1]]
    assert clash.leaders(rolls) == [2]


@pytest.mark.parametrize(
    ("pools", "chances"),
    [
        ([5, 5], [0.5, 0.5]),
        ([6, 4], [0.686708, 0.313292]),
        ([1, 0], [0.795918, 0.204082]),
        ([7, 4, 4], [0.630932, 0.184534, 0.184534]),
    ],
)
def test_the_table_of_odds(pools, chances):
    assert odds.chances(pools) == pytest.approx(chances, abs=5e-7)


@given(st.lists(st.integers(-2, 60), min_size=2, max_size=6))
def test_chances_sum_to_one_and_favour_the_larger_pool(pools):
    chances = odds.chances(pools)
    assert sum(chances) == pytest.approx(1, abs=1e-9)
    assert all(0 <= chance <= 1 for chance in chances)
    assert chances[pools.index(max(pools))] == pytest.approx(max(chances))


@pytest.mark.parametrize("pools", [[6, 4], [1, 0], [7, 4, 4], [0, 2, 3, 9]])
def test_the_real_roller_agrees_with_the_odds(pools):
    source = Random(7)
    clashes = 6000
    wins = Counter(clash.leaders(clash.roll_off(pools, source))[0] for _clash in range(clashes))
    shares = [wins[who] / clashes for who in range(len(pools))]
    assert shares == pytest.approx(odds.chances(pools), abs=0.02)  # three standard deviations


def test_past_eight_contestants_there_are_no_odds():
    assert odds.chances([3] * 8) == pytest.approx([1 / 8] * 8)
    assert odds.chances([3] * 9) == [None] * 9
