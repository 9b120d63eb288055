"""Requiem's figures: traits, dice, Defence, weapons, armour, Conditions and powers."""

import re
from importlib.resources import files
from random import Random

import pytest
from pydantic import ValidationError

from rulebook.character import figures
from rulebook.character.state import Source
from rulebook.core.dice import Quality, roll, size
from rulebook.play import challenges, consequences, rolls, workings
from rulebook.play.challenges import Attempt
from rulebook.play.using import Choices, Target
from rulebook.rulesets import sentences
from rulebook.rulesets.modifiers import Modifier
from rulebook.rulesets.rules import read_data
from tests.rulebook.dice import Loaded
from tests.rulebook.parties import party, settle
from tests.rulebook.sheets import LOTN, REQUIEM


def kindred(**facts):
    return party(REQUIEM, **facts)


def mortal(**facts):
    return party(REQUIEM, "mortal", **facts)


def guard(**facts):
    """Her Defence is 4."""
    return kindred(wits=2, dexterity=3, athletics=2, **facts)


def own(who, **attempt):
    return challenges.own_pool(REQUIEM, who, Attempt(**attempt))


def defence(who, attack="brawl", ticks=()):
    return challenges.defence(REQUIEM, who, attack, ticks=ticks).size


def strike(weapon, target, successes=2, by=None, **attempt):
    """The pools, the result, and the Conditions that it gives the target."""
    attempt |= {"attack": REQUIEM.gear[weapon].attacks[0], "weapon": (weapon,)}
    pools, result = settle(REQUIEM, by or kindred(), target, successes=successes, **attempt)
    due = consequences.of_challenge(pools, result)[1]
    given = consequences.of_outcomes(pools.opposing.force, due).gives
    return pools, result, [x.condition for x in given]


def test_vigor_adds_to_strength_and_resilience_to_stamina():
    she = kindred(strength=3, stamina=2, brawl=2, survival=1, vigor=2, resilience=3)
    assert own(she, attack="brawl").parts == [("Strength", 3), ("Brawl", 2), ("Vigor", 2)]
    assert own(she, traits=("stamina", "survival")).size == 6
    assert own(she, traits=("wits", "survival")).size == 2
    assert figures.health_boxes(REQUIEM, she.sheet) == 10


def test_celerity_adds_to_defence_and_hinders_gunfire_only_by_its_tick():
    quick = guard(celerity=3)
    assert defence(quick) == 7
    plain = strike("rifle", quick)[0]
    ticked = strike("rifle", quick, ticks=["celerity-takes-her-out-of-the-line-of-fire"])[0]
    assert size(plain.dice) - size(ticked.dice) == 3
    assert not plain.opposing.parts


def test_a_specialty_adds_one_die():
    assert own(kindred(brawl=2), attack="brawl", specialty=True).parts[-1] == ("Specialty", 1)


@pytest.mark.parametrize(("faced", "left"), [(0, 4), (1, 3), (3, 1), (9, 0)])
def test_defence_falls_for_each_attack_faced_and_stops_at_nothing(faced, left):
    assert defence(guard(state={"attacks_faced": faced})) == left


@pytest.mark.parametrize("condition", ["torpor", "asleep", "unconscious", "immobilized"])
def test_the_helpless_have_no_defence_and_cannot_dodge(condition):
    pools, _result = settle(
        REQUIEM,
        kindred(),
        guard(celerity=2, state={"conditions": [condition, "dodging"]}),
        attack="brawl",
    )
    assert (pools.opposing.size, pools.dodged) == (0, False)


def test_what_changes_pools_leaves_defence_alone():
    assert defence(guard(state={"conditions": ["intoxicated", "frenzy", "confused"]})) == 4


@pytest.mark.parametrize(("merit", "dots", "body"), [("giant", 3, 6), ("small-framed", 2, 4)])
def test_size_changes_health(merit, dots, body):
    sheet = kindred(stamina=2, has={f"merit:{merit}": dots}).sheet
    assert figures.health(REQUIEM, sheet) == [("Stamina", 2), ("Size", body)]


def test_fast_reflexes_and_a_ready_weapon_change_initiative():
    she = kindred(
        dexterity=3, composure=2, has={"merit:fast-reflexes": 2}, state={"worn": ["sword"]}
    )
    assert figures.initiative(REQUIEM, she.sheet, she.state)[2:] == [
        ("Fast Reflexes", 2),
        ("Sword", -3),
    ]


@pytest.mark.parametrize(("dots", "pool"), [(0, 2), (2, 4), (3, 5)])
def test_iron_stamina_takes_its_dots_off_the_wound_penalty(dots, pool):
    hurt = {"counters": {"bashing": 6}}
    she = kindred(strength=3, brawl=2, has={"merit:iron-stamina": dots}, state=hurt)
    assert own(she, attack="brawl").size == pool


def test_frenzy_ignores_wounds_and_adds_blood_potency_to_physical_pools():
    state = {"counters": {"bashing": 6}, "conditions": ["frenzy"]}
    she = kindred(strength=3, brawl=2, has={"potency": 2}, state=state)
    assert own(she, attack="brawl").size == 7
    assert own(she, traits=("wits", "composure")).size == 2


@pytest.mark.parametrize(("label", "points"), [("-brawl", 5), ("-weaponry", 6), ("", 6)])
def test_defensive_combat_puts_its_skill_in_place_of_athletics(label, points):
    she = guard(brawl=3, weaponry=4, has={f"merit:defensive-combat{label}": 1})
    assert defence(she) == points


def test_defensive_combat_never_lowers_defence():
    assert defence(guard(brawl=1, has={"merit:defensive-combat-brawl": 1})) == 4


def test_fighting_finesse_rolls_dexterity_and_so_leaves_vigor_out():
    she = kindred(dexterity=4, brawl=2, vigor=1, has={"merit:fighting-finesse": 2})
    pool = own(she, attack="brawl", ticks=["with-fighting-finesse"])
    assert pool.parts == [("Dexterity", 4), ("Brawl", 2)]


@pytest.mark.parametrize(
    ("pool", "quality", "faces", "successes"),
    [
        (2, Quality(), [9, 10, 3], 2),
        (2, Quality(9), [9, 8, 2], 2),
        (1, Quality(8), [8, 9, 10, 7], 3),
        (1, Quality(11), [10], 1),
        (
            2,
            Quality(rote=True),
            [3, 10, 2, 4, 5],
            1,
        ),  # only once for each die
        (0, Quality(8), [10], 1),
        (0, Quality(rote=True), [9, 10], 1),
        (0, Quality(rote=True), [1], 0),
    ],
)
def test_dice_roll_again_and_by_rote(pool, quality, faces, successes):
    assert roll(pool, Loaded(*faces), quality) == (faces, successes)


@pytest.mark.parametrize(
    ("quality", "mean"),
    [(Quality(9), 0.3 / 0.8), (Quality(8), 0.3 / 0.7), (Quality(rote=True), 1.7 / 3)],
)
def test_each_quality_of_dice_has_its_calculated_mean(quality, mean):
    assert roll(40_000, Random(1), quality).successes / 40_000 == pytest.approx(mean, abs=0.015)


def test_the_best_again_counts_and_the_pool_says_so():
    pool = own(kindred(), attack="firearms", weapon=("shotgun",), again=8, rote=True)
    assert pool.reminders == ["Dice: 8-again, rote."]


def test_the_tasked_lose_ten_again_off_their_task():
    she = kindred(state={"conditions": ["tasked"]})
    assert own(she, traits=("wits",)).quality.again == 11
    assert own(she, traits=("wits",), ticks=["it-serves-her-task"]).quality.again == 8


@pytest.mark.parametrize("fields", [{"changes": "again", "by": 1}, {"changes": "stand-in"}])
def test_a_modifier_that_would_roll_for_ever_or_names_no_trait_is_refused(fields):
    with pytest.raises(ValidationError):
        Modifier(**fields)


def test_laws_of_the_night_has_no_such_dice():
    tried = Attempt(traits=("wits",), specialty=True, again=9, rote=True)
    assert dict(challenges.faults(LOTN, tried, False)).keys() == {"specialty", "again", "rote"}


@pytest.mark.parametrize(("dodged", "damage"), [(0, 6), (2, 4), (3, 0)])
def test_a_dodge_rolls_twice_defence_and_cancels_successes(dodged, damage):
    dodger = guard(state={"conditions": ["dodging"], "attacks_faced": 1})
    pools, result, _given = strike("sword", dodger, 3, target_successes=dodged)
    assert (pools.opposing.size, pools.resistance) == (6, [])
    assert (result.succeeded, result.damage) == (bool(damage), damage)


def test_nobody_dodges_a_bullet():
    pools, result, _given = strike("rifle", guard(state={"conditions": ["dodging"]}))
    assert (pools.dodged, len(result.rolls), result.damage) == (False, 1, 6)


@pytest.mark.parametrize(
    ("weapon", "wounds"),
    [
        ("rifle", {"lethal": 2, "bashing": 3}),
        ("pistol-light", {"bashing": 2}),
        ("sword", {"lethal": 4}),
        ("rapier", {"lethal": 3}),
    ],
)
def test_kevlar_turns_gunfire_to_bashing_and_then_takes_one_off(weapon, wounds):
    assert strike(weapon, mortal(state={"worn": ["kevlar-vest"]}))[1].wounds == wounds


def test_resilience_makes_aggravated_damage_lethal_but_not_the_suns():
    tough = kindred(resilience=2)
    assert strike("molotov-cocktail", tough)[1].wounds == {"aggravated": 1, "lethal": 2}
    assert strike("molotov-cocktail", tough, ticks=["sunlight"])[1].wounds == {"aggravated": 3}


def dice(weapon, *ticks, **ratings):
    attack = REQUIEM.gear[weapon].attacks[0]
    she = kindred(**ratings)
    return (
        own(she, attack=attack, weapon=(weapon,), ticks=ticks).size - own(she, attack=attack).size
    )


def holding(weapon):
    return guard(state={"worn": [weapon]})


def knife_helps():
    she = holding("hunting-knife")
    return own(she, traits=("wits", "survival"), ticks=["the-knife-helps"]).parts[-1].dice


PLATED = mortal(state={"worn": ["plate"]})
# Every tag in the sources' lists of weapons: what it comes to, and what that should be.
APPLIED = {
    "+1 defense": (lambda: defence(holding("spear")), 5),
    "9-again": (lambda: strike("shotgun", mortal())[0].own.quality.again, 9),
    "ap": (lambda: strike("thermite-grenade", PLATED)[1].damage, 5),
    "armor piercing": (lambda: strike("rapier", PLATED, 4)[1].damage, 2),
    "piercing": (lambda: strike("blowtorch", PLATED, 4)[1].damage, 2),
    "brawl": (lambda: REQUIEM.gear["tiger-claws"].attacks, ("brawl",)),
    "thrown": (lambda: REQUIEM.gear["throwing-knife"].attacks, ("athletics",)),
    "concealed": (lambda: strike("rifle", holding("shield-large"))[0].dice[-1].dice, -3),
    "dexterity weaponry": (lambda: dice("whip", dexterity=4), 3),
    "inaccurate": (lambda: dice("pipe-bomb"), -1),
    "incendiary": (lambda: strike("blowtorch", kindred())[1].wounds, {"aggravated": 2}),
    "no bonus damage": (lambda: strike("stun-gun-melee", mortal(), 4)[1].damage, 1),
    "reach": (lambda: [defence(holding("staff"), x) for x in ("brawl", "weaponry")], [5, 4]),
    "slow": (lambda: strike("pepper-spray", guard())[0].opposing.size, 4),
    "stun": (lambda: [strike("nunchaku", mortal(), n)[2] for n in (2, 3)], [[], ["stunned"]]),
}
TICKED = {
    "autofire": (lambda: [dice("smg-small"), dice("smg-small", "long-burst")], [0, 3]),
    "dexterity requirement": (
        lambda: strike("nunchaku", mortal(), ticks=["dexterity-below-3"])[1].damage,
        2,
    ),
    "enhance crafts survival": (knife_helps, 1),
    "grapple": (lambda: dice("chain", "to-grapple"), 1),
    "heart": (lambda: dice("stake", "at-the-heart"), -3),
    "knockdown": (
        lambda: strike("shovel", mortal(), ticks=["to-knock-them-down"])[2],
        ["knocked-down"],
    ),
    "needs damage": (
        lambda: [strike("stake", kindred(), n, ticks=["at-the-heart"])[2] for n in (4, 5)],
        [[], ["torpor"]],
    ),
    "two-handed": (lambda: dice("fire-ax", "in-one-hand-with-strength-just-3"), -1),
}
NO_FIGURE = {
    "blast": ("pipe-bomb", "Blast 5"),
    "concealment": ("smoke-grenade", "smoke hides"),
    "force": ("pipe-bomb", "Force 2"),
    "fragile": ("board-with-nail", "breaks"),
    "reload turns": ("crossbow", "Reloading"),
}


@pytest.mark.parametrize("tag", APPLIED | TICKED)
def test_a_weapons_tag_changes_its_figure(tag):
    worked_out, expected = (APPLIED | TICKED)[tag]
    assert worked_out() == expected


@pytest.mark.parametrize("tag", NO_FIGURE)
def test_a_tag_with_no_figure_is_a_reminder(tag):
    weapon, words = NO_FIGURE[tag]
    assert words in " ".join(strike(weapon, mortal())[0].own.reminders)


def test_every_tag_in_the_list_of_weapons_is_accounted_for():
    text = files("rulebook.rulesets").joinpath("data/requiem/gear.toml").read_text("utf-8")
    listed = re.findall(r"^name = .*\n# (.*)", text, re.MULTILINE)
    tags = {re.sub(r" -?\d+", "", tag) for line in listed for tag in line.split("; ")}
    assert tags == {*APPLIED, *TICKED, *NO_FIGURE}


def test_every_entry_names_only_what_exists_and_reads_as_a_sentence():
    lists = (REQUIEM.gear, REQUIEM.conditions, REQUIEM.powers, REQUIEM.disciplines, REQUIEM.traits)
    for entry in (x for entries in lists for x in entries.values()):
        assert not dict(REQUIEM.faults(entry))
        assert all(x.endswith(".") for x in sentences.of_entry(REQUIEM, entry))


def test_every_figure_belongs_to_an_entry():
    known = {f"power:{x}" for x in REQUIEM.powers} | {
        f"discipline:{x}" for x in REQUIEM.disciplines
    }
    written = {f"{kind}:{x}" for kind, slugs in read_data("requiem/figures").items() for x in slugs}
    assert written <= {*known, *REQUIEM.traits}


def test_vigor_and_resilience_do_more_for_a_point_of_vitae():
    strong = kindred(vigor=3, state={"powers": ["vigor"]})
    tough = kindred(resilience=2, state={"powers": ["resilience"]})
    assert strike("knife", kindred(), by=strong)[1].damage == 5
    assert strike("rifle", kindred(), by=strong)[1].damage == 6
    assert strike("rifle", tough)[1].damage == 3


@pytest.mark.parametrize(
    ("option", "power", "wounds"),
    [("claws", "predatory-aspect", {"bashing": 3}), ("talons", "unnatural-aspect", {"lethal": 4})],
)
def test_claws_bruise_a_vampire_and_talons_cut_her(option, power, wounds):
    beast = kindred(protean=4, state={"powers": [power]}, options=[option])
    assert settle(REQUIEM, beast, kindred(), attack="brawl", successes=2)[1].wounds == wounds


def befalls(power, victim, **choices):
    user = kindred()
    used = REQUIEM.powers[power]
    targets = [Target("He", victim.sheet, state=victim.state)]
    chosen = Choices(**choices)
    result = rolls.attempt(REQUIEM, user.sheet, used, targets, chosen, Loaded())
    (share,) = workings.shares(REQUIEM, user, used, targets, chosen, result)
    due = [(Source("power", "Power"), x) for x in share.on_target]
    return consequences.of_outcomes(share.target, due).lines


@pytest.mark.parametrize(
    ("power", "condition"),
    [
        ("mesmerize", "Mesmerized"),
        ("iron-edict", "Dominated"),
        ("the-lying-mind", "False Memories"),
        ("confidant", "Charmed"),
        ("loyalty", "Enthralled"),
        ("face-of-the-beast", "Frightened"),
        ("the-grand-delusion", "Delusional"),
        ("conditioning", "Subservient"),
    ],
)
def test_a_power_that_works_gives_its_condition(power, condition):
    assert befalls(power, mortal(), succeeded=True) == [condition]
    assert befalls(power, mortal(), succeeded=False) == []


def test_mortal_terror_wounds_by_its_successes():
    assert befalls("mortal-terror", mortal(), successes=3) == ["3 lethal", "Broken"]


def test_blood_blight_takes_vitae_from_a_vampire_and_wounds_a_mortal():
    assert befalls("blood-blight", kindred(), successes=11) == ["Vitae −3"]
    assert befalls("blood-blight", mortal(), successes=11) == ["3 lethal"]


@pytest.mark.parametrize(
    ("faces", "attempt", "condition"),
    [
        ([], {"successes": 1}, "bestial"),
        ([], {"successes": 0, "ticks": ["she-becomes-wanton"]}, "wanton"),
        ([], {"successes": 5}, "inspired"),
        ([1], {}, "jaded"),
    ],
)
def test_a_breaking_point_leaves_a_condition(faces, attempt, condition):
    pools, result = settle(REQUIEM, kindred(), None, *faces, breaking_point=1, **attempt)
    assert [x.condition for _source, x in consequences.of_challenge(pools, result)[0]] == [
        condition
    ]
