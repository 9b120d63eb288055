import pytest

from rulebook.character.state import State
from rulebook.play import challenges, rolls
from rulebook.play.challenges import Attempt, Party
from rulebook.play.using import Choices, Target
from rulebook.rulesets.house import HouseRules
from tests.rulebook.dice import Loaded
from tests.rulebook.parties import party, settle
from tests.rulebook.sheets import LOTN, REQUIEM


def test_compel_at_five_against_four_succeeds_on_a_tie():
    user = party(LOTN, charisma=3, intimidation=2).sheet
    victim = Target("He", party(LOTN, intelligence=2, resolve=2).sheet)
    tied, lost = (
        rolls.attempt(LOTN, user, LOTN.powers["compel"], [victim], Choices(throw=x), Loaded())
        for x in ("tie", "loss")
    )
    assert tied.own.parts == [("Charisma", 3), ("Intimidation", 2)]
    assert tied.fates[0].parts == [("Intelligence", 2), ("Resolve", 2)]
    assert (tied.succeeded, lost.succeeded) == (True, False)


def test_a_thrown_power_has_something_to_be_thrown_against_but_for_four():
    thrown = {slug: x for slug, x in LOTN.powers.items() if x.traits}
    assert len(thrown) == 48
    unknown = {slug for slug, x in thrown.items() if not (x.against or x.difficulty)}
    assert unknown == {
        "possession",
        "drawing-out-the-beast",
        "arms-of-ahriman",
        "ghost-in-the-machine",
    }


@pytest.mark.parametrize(
    ("brawl", "throw", "house", "expected"),
    [
        (2, "tie", {}, (False, False, 0)),
        (2, "tie", {"equal_pools": "attacker"}, (True, False, 1)),
        (1, "tie", {"equal_pools": "attacker"}, (False, False, 0)),
        (5, "tie", {}, (True, False, 1)),
        (0, "win", {}, (True, False, 1)),
        (4, "win", {}, (True, False, 1)),
        (5, "win", {}, (True, True, 2)),
        (5, "win", {"critical": "never"}, (True, False, 1)),
        (3, "win", {"critical": "higher"}, (True, True, 2)),
        (2, "win", {"critical": "higher"}, (True, False, 1)),
        (5, "loss", {}, (False, False, 0)),
    ],
)
def test_a_throw_against_a_defence_of_three(brawl, throw, house, expected):
    rules = LOTN.with_house(HouseRules(**house))
    defender = party(LOTN, dexterity=2, athletics=1)
    _pools, result = settle(rules, party(LOTN, brawl=brawl), defender, attack="brawl", throw=throw)
    assert (result.succeeded, result.critical, result.damage) == expected


def test_conditions_powers_and_a_surge_are_each_a_term():
    state = {"conditions": ["weakened", "blood-surge"], "powers": ["prowess"]}
    own = party(LOTN, state=state | {"counters": {"willpower": 0}}, strength=3, potence=2)
    lift = challenges.own_pool(LOTN, own, Attempt(traits=["strength", "athletics"], modifier=1))
    assert lift.parts[2:] == [("Blood Surge", 1), ("Impaired", -2), ("Prowess", 2), ("Modifier", 1)]
    punch = challenges.own_pool(LOTN, own, Attempt(attack="brawl"))
    assert punch.parts[2:] == [("Blood Surge", 1), ("Impaired", -2), ("Weakened", -1)]


def test_powers_and_gear_change_a_hit():
    def hit(own=(), theirs=(), creature="vampire", worn=(), **attempt):
        target = party(LOTN, creature, {"powers": theirs, "worn": worn}, dexterity=2)
        attacker = party(LOTN, state={"powers": own}, strength=4)
        pools, result = settle(
            LOTN, attacker, target, throw="win", **{"attack": "brawl", **attempt}
        )
        return result.damage, pools.damage_kind

    assert hit() == (2, "normal")
    assert hit(["puissance", "fist-of-caine"]) == (3, "aggravated")
    assert hit(["puissance"], ["flesh-of-marble"]) == (1, "normal")
    assert hit(worn=["deflecting"]) == (1, "normal")
    assert hit(worn=["deflecting"], attack="melee", weapon=["bane-fire"]) == (1, "aggravated")
    kinds = [hit(["feral-weapons"], creature=x)[1] for x in ("mortal", "vampire")]
    assert kinds == ["aggravated", "normal"]


def test_what_has_no_figure_is_a_reminder():
    pool = challenges.defence(LOTN, party(LOTN, knows=["resiliency"]), "melee")
    assert (pool.size, pool.reminders) == (1, ["Resiliency: Staking takes one more test."])


def test_five_dice_against_a_defence_of_three_roll_two():
    own = party(REQUIEM, strength=3, brawl=2)
    other = party(REQUIEM, wits=2, dexterity=3, athletics=1)
    pools, result = settle(REQUIEM, own, other, 8, 9, attack="brawl")
    assert pools.dice == [("Strength", 3), ("Brawl", 2), ("Target’s Defence", -3)]
    assert (result.rolls[0].dice, result.damage, pools.damage_kind) == ([8, 9], 2, "bashing")


@pytest.mark.parametrize(("creature", "kind"), [("mortal", "lethal"), ("vampire", "bashing")])
def test_a_shot_ignores_defence_and_does_successes_and_weapon_less_the_best_armour(creature, kind):
    other = party(REQUIEM, creature, {"worn": ["kevlar-vest", "flak-jacket"]}, athletics=3)
    shot = {"attack": "firearms", "weapon": ["shotgun"]}
    pools, result = settle(REQUIEM, party(REQUIEM, firearms=2), other, successes=2, **shot)
    assert (pools.dice, result.damage) == ([("Dexterity", 1), ("Firearms", 2)], 3)
    assert pools.damage_kind == kind
    assert settle(REQUIEM, party(REQUIEM), other, successes=0, **shot)[1].damage == 0


def test_wounds_come_off_pools_and_powers_but_not_off_defence():
    hurt = party(REQUIEM, state={"counters": {"lethal": 5}}, dominate=1)
    assert challenges.own_pool(REQUIEM, hurt, Attempt(frenzy=True)).parts[-1] == ("Wounds", -2)
    power = rolls.own_pool(REQUIEM, hurt.sheet, hurt.state, REQUIEM.powers["mesmerize"], Choices())
    assert power.parts[-1] == ("Wounds", -2)
    assert challenges.defence(REQUIEM, hurt, "brawl").size == 1


@pytest.mark.parametrize(("level", "touchstones", "dice"), [(10, 0, 3), (5, 1, 5), (1, 4, 3)])
def test_a_breaking_point_goes_by_its_level_and_her_touchstones(level, touchstones, dice):
    who = Party("She", party(REQUIEM).sheet, touchstones=touchstones)
    assert challenges.own_pool(REQUIEM, who, Attempt(breaking_point=level)).size == dice


def test_a_power_that_shoots_has_the_pools_of_a_shot():
    state = {"conditions": ["weakened", "prone"]}
    both = party(LOTN, state=state, knows=["rapid-reflexes"], celerity=5)
    storm = LOTN.powers["bulletstorm"]
    target = Target("He", both.sheet, state=both.state)
    used = rolls.attempt(LOTN, both.sheet, storm, [target], Choices(), Loaded(), both.state)
    shot = challenges.pools(LOTN, both, Attempt(attack="marksmanship"), both)
    assert (used.own.parts, used.fates[0].parts) == (shot.own.parts, shot.opposing.parts)
    assert (shot.own.size, shot.opposing.size) == (0, 4)


@pytest.mark.parametrize(
    ("rules", "attempt", "targeted", "field"),
    [
        (LOTN, {"attack": "melee", "weapon": ["spoon"]}, True, "weapon"),
        (LOTN, {"attack": "brawl"}, False, "target"),
        (LOTN, {"traits": ["wits"], "against": ["resolve"], "difficulty": 3}, True, "against"),
        (LOTN, {"attack": "brawl", "difficulty": 3}, True, "difficulty"),
        (REQUIEM, {"frenzy": True, "spend_willpower": True}, False, "spend_willpower"),
    ],
)
def test_terms_that_make_no_challenge_are_named(rules, attempt, targeted, field):
    assert list(dict(challenges.faults(rules, Attempt(**attempt), targeted))) == [field]


def test_each_bane_takes_a_die_from_a_breaking_point():
    plain = party(REQUIEM)
    cursed = Party("She", plain.sheet.with_ratings({"bane:crossroads": 1}), State())
    sizes = [
        settle(REQUIEM, x, None, breaking_point=5, successes=1)[0].own.size for x in (plain, cursed)
    ]
    assert sizes[0] - sizes[1] == 1


def test_real_dice_settle_a_contest_by_both_sides_successes():
    own = party(REQUIEM)
    terms = {"traits": ["wits"], "against": ["resolve"], "successes": 2}
    results = [settle(REQUIEM, own, own, **terms, target_successes=n)[1] for n in (1, 3)]
    assert [result.succeeded for result in results] == [True, False]
