"""Every figure that our sources give for Laws of the Night, and those that Seneschal lacks."""

import re
from dataclasses import replace

import pytest

from rulebook.character import figures
from rulebook.character.in_force import in_force
from rulebook.character.state import Source
from rulebook.core.dice import size
from rulebook.play import challenges, consequences, harm, moves, rolls, workings
from rulebook.play.challenges import Attempt
from rulebook.play.using import Choices, Target
from rulebook.rulesets import sentences
from rulebook.rulesets.rules import RULESETS, load
from tests.rulebook.dice import Loaded
from tests.rulebook.parties import party, settle
from tests.rulebook.sheets import LOTN

# What the sources give, and Seneschal has no figure for.
NO_FIGURE = {
    "blink": "steps",
    "zephyr": "steps",
    "soaring-leap": "steps",
    "savage-pursuit": "steps",
    "shadowstep": "steps",
    "shapechange": "steps, and XP for more forms",
    "conceal": "objects",
    "arms-of-ahriman": "an arm’s own Health",
    "mass-manipulation": "the number of targets",
    "cloak-the-gathering": "the number of targets",
    "capricious-visage": "the number of targets",
    "resiliency": "staking and cold",
    "unfettered-heart": "staking",
    "weight-of-a-feather": "falling",
}
NO_FIGURE_IN_PART = {
    "rapid-reflexes": "a further simple action",
    "bulletstorm": "the number of targets",
    "lethal-body": "objects",
    "metamorphosis": "XP for more forms",
    "horrid-form": "steps, and messy criticals",
    "heart-of-darkness": "staking, and the Remorse pool",
}
IN_COST_OR_DURATION = {"possession", "monologue"}
CONDITIONS_OF_ACTIONS = {"distracted", "staggered", "frightened", "injured"}
QUALITIES_WITH_NO_FIGURE = {
    "automatic-fire",
    "blasting",
    "compact",
    "inconspicuous",
    "long-range",
    "reach",
    "silenced",
    "staking",
}
SOURCED = 78  # powers for which the sources give any number


def has_figures(entry):
    return bool(entry.outcomes) or any(x.changes != "reminder" for x in entry.modifiers)


def test_all_else_that_the_sources_give_is_a_modifier_or_an_outcome():
    applied = {slug for slug, x in LOTN.powers.items() if has_figures(x)}
    assert applied.isdisjoint(NO_FIGURE)
    assert applied >= NO_FIGURE_IN_PART.keys()
    assert len(applied | NO_FIGURE.keys() | IN_COST_OR_DURATION) == SOURCED
    plain = {x for x in LOTN.ruleset.conditions if not has_figures(LOTN.conditions[x])}
    assert plain == CONDITIONS_OF_ACTIONS
    assert {slug for slug, x in LOTN.gear.items() if not has_figures(x)} == QUALITIES_WITH_NO_FIGURE


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_shipped_entry_names_only_what_its_rules_have_and_reads_as_sentences(ruleset):
    rules = load(ruleset)
    lists = (
        rules.powers,
        rules.clans,
        rules.disciplines,
        rules.traits,
        rules.conditions,
        rules.gear,
    )
    for entry in (x for entries in lists for x in entries.values()):
        assert dict(rules.faults(entry)) == {}, entry.slug
        for sentence in sentences.of_entry(rules, entry):
            assert re.fullmatch(r"[^_a-z][^_]*\.", sentence)


def under(*powers, creature="vampire", **more):
    state = more.pop("state", {}) | {"powers": powers}
    return party(LOTN, creature, state, **more)


def force(who, *facts, ticks=()):
    return in_force(LOTN, who.sheet, who.state, facts, ticks)


def used(power, target=None, throw="win", ticks=(), user=None):
    """The one share of a power."""
    user = user or party(LOTN)
    targets = [Target("He", target.sheet, state=target.state)] if target else []
    choices = Choices(throw=throw, ticks=ticks)
    entry = LOTN.powers[power]
    result = rolls.attempt(LOTN, user.sheet, entry, targets, choices, Loaded(), user.state)
    (share,) = workings.shares(LOTN, user, entry, targets, choices, result)
    return share


def befalls(share):
    """On the user, and on the target."""
    sides = ((share.user, share.on_user), (share.target, share.on_target))
    source = Source("power", "Power")
    return tuple(
        ", ".join(consequences.of_outcomes(on, [(source, x) for x in due]).lines) if on else ""
        for on, due in sides
    )


def bearing(power, target):
    """The target, with what that power leaves on her."""
    working = used(power, target).working
    outcomes = [x for x in working.outcomes if x.on == "target"]
    source = Source(power, power, [x for x in working.modifiers if x.on == "target"], outcomes)
    return replace(target, state=replace(target.state, effects=[source]))


VAMPIRE = party(LOTN, dexterity=3, athletics=3)
GHOUL = party(LOTN, "ghoul", dexterity=3, athletics=3)
SHAKEN = {"conditions": ["frenzy", "weakened", "frightened", "torpor"]}


@pytest.mark.parametrize(
    ("power", "target", "ticks", "on_user", "on_target"),
    [
        ("cauldron-of-blood", VAMPIRE, [], "", "2 aggravated, Hunger +1"),
        ("cauldron-of-blood", GHOUL, [], "", "3 aggravated, Impaired"),
        ("cauldron-of-blood", party(LOTN, clan="thin-blooded"), [], "", "3 aggravated, Impaired"),
        ("cauldron-of-blood", party(LOTN, "werewolf"), [], "", "2 aggravated"),
        ("cauldron-of-blood", under("flesh-of-marble"), [], "", "1 aggravated, Hunger +1"),
        ("cauldron-of-blood", under("coagulate"), [], "", "2 aggravated"),
        ("quell-the-beast", party(LOTN, state=SHAKEN), [], "", "no longer Frenzy"),
        ("panacea", VAMPIRE, [], "", "Willpower +1"),
        ("panacea", party(LOTN, state=SHAKEN), ["lift-weakened"], "", "no longer Weakened"),
        (
            "panacea",
            party(LOTN, "mortal", SHAKEN),
            ["lift-a-mortals-frightened"],
            "",
            "no longer Frightened",
        ),
        ("panacea", VAMPIRE, ["not-the-first-target-tonight"], "Willpower −1", "Willpower +1"),
        ("unburdening-the-bestial-soul", VAMPIRE, [], "", "Stains −2"),
        ("unburdening-the-bestial-soul", VAMPIRE, ["give-1-humanity-once-ever"], "", "Humanity +1"),
        ("scorpions-touch", VAMPIRE, [], "", "Weakened"),
        ("scorpions-touch", GHOUL, [], "", "Impaired"),
        ("theft-of-vitae", GHOUL, [], "Hunger −2", ""),
        ("theft-of-vitae", VAMPIRE, [], "Hunger −1", "Hunger +1"),
        ("slow-the-beating-heart", GHOUL, [], "", "Helpless"),
        ("slow-the-beating-heart", VAMPIRE, [], "", ""),
        ("baals-caress", VAMPIRE, [], "", "1 aggravated"),
        ("bulletstorm", VAMPIRE, [], "", "1 normal"),
        ("dementation", VAMPIRE, [], "", "Willpower −1"),
        ("valeren", VAMPIRE, ["heal-1-aggravated-medicine-3"], "", "heals 1 aggravated"),
        ("chimerstry", VAMPIRE, [], "", "Distracted"),
        (
            "chimerstry",
            party(LOTN, knows=["unswayable-mind"]),
            [],
            "",
            "immune to Distracted, by Unswayable Mind",
        ),
        ("aura-of-decay", GHOUL, [], "", "Weakened"),
        ("aura-of-decay", VAMPIRE, [], "", ""),
        ("reapers-passing", VAMPIRE, [], "", "Frightened"),
        ("stygian-shroud", VAMPIRE, [], "", "Blinded"),
        (
            "stygian-shroud",
            under("heightened-senses"),
            [],
            "",
            "immune to Blinded, by Heightened Senses",
        ),
        (
            "stygian-shroud",
            under("oblivions-sight"),
            ["it-is-darkness-that-blinds"],
            "",
            "immune to Blinded, by Oblivion's Sight",
        ),
        ("haze", under("eyes-of-the-beast"), [], "", "Blinded"),
        ("brutal-feed", GHOUL, ["slake-3"], "Hunger −3", "3 aggravated"),
        ("brutal-feed", VAMPIRE, [], "Hunger −1", "1 normal, Hunger +1"),
        ("earth-shock", VAMPIRE, [], "", "1 normal, Staggered"),
        (
            "earth-shock",
            under("form-of-mist", dexterity=3),
            [],
            "",
            "immune to the damage, by Form of Mist, Staggered",
        ),
        ("dread-gaze", VAMPIRE, [], "", "Frightened"),
        ("nightmare-mantle", VAMPIRE, [], "", "Weakened"),
        (
            "nightmare-mantle",
            party(LOTN, knows=["unyielding"]),
            [],
            "",
            "immune to Weakened, by Unyielding",
        ),
        ("fleshcrafting", VAMPIRE, ["the-target-is-unwilling"], "Stains +1", ""),
        ("abrupt-internment", VAMPIRE, [], "", "Grappled"),
        ("heart-of-darkness", None, [], "2 aggravated", ""),
        ("envelop", VAMPIRE, [], "", "Blinded"),
        ("awaken-the-sleeper", party(LOTN, state=SHAKEN), [], "", "Hunger is 4, no longer Torpor"),
        ("dread-gaze", None, [], "", ""),
    ],
)
def test_what_a_won_power_does_at_once(power, target, ticks, on_user, on_target):
    assert befalls(used(power, target, ticks=ticks)) == (on_user, on_target)


def test_a_lost_power_does_nothing():
    assert befalls(used("cauldron-of-blood", VAMPIRE, "loss")) == ("", "")


def test_a_critical_power_does_more():
    strong = party(LOTN, strength=5, dexterity=5, brawl=3, marksmanship=3)
    feeble = party(LOTN)
    assert befalls(used("baals-caress", feeble, user=strong))[1] == "2 aggravated"
    assert befalls(used("earth-shock", feeble, user=strong))[1] == "1 normal, Staggered, Prone"
    rooted = party(LOTN, knows=["roots-of-the-mountain"])
    stands = used(
        "earth-shock", rooted, ticks=["stays-standing-a-rouse-check-once-a-turn"], user=strong
    )
    assert (
        consequences.of_outcomes(
            stands.target, [(Source("", ""), x) for x in stands.on_target]
        ).gives
        == []
    )
    assert [x.rouse_checks for _source, x in stands.prices] == [1]


@pytest.mark.parametrize(("medicine", "healed"), [(1, 1), (3, 2), (4, 2), (5, 3)])
def test_valeren_heals_half_her_medicine_rounded_up(medicine, healed):
    share = used("valeren", VAMPIRE, user=party(LOTN, medicine=medicine))
    assert befalls(share)[1] == f"heals {healed} normal"


@pytest.mark.parametrize(
    ("who", "boxes"),
    [
        (party(LOTN, stamina=3, knows=["toughness"]), 7),
        (party(LOTN, stamina=3, state={"worn": ["sturdy"]}), 7),
        (party(LOTN, stamina=3, state={"worn": ["sturdy"], "transformed": True}), 6),
        (under("metamorphosis", stamina=3), 6),
        (under("metamorphosis", stamina=3, options=["huge"]), 7),
        (under("vicissitude", stamina=3, options=["a-further-alteration-costs-stamina"]), 5),
        (party(LOTN, "ghoul", stamina=3, has={"flaw:crones-curse": 4}), 5),
        (bearing("enduring-beasts", party(LOTN, "mortal", stamina=3)), 7),
    ],
)
def test_health(who, boxes):
    assert figures.health_boxes(LOTN, who.sheet, who.state) == boxes


def test_fleetness_and_a_ready_concealable_weapon_add_to_initiative():
    quick = under(
        "fleetness", celerity=3, composure=2, awareness=1, state={"worn": ["concealable"]}
    )
    assert figures.initiative(LOTN, quick.sheet, quick.state) == [
        ("Composure", 2),
        ("Awareness", 1),
        ("Fleetness", 3),
        ("Concealable", 1),
    ]


def conditioned(*slugs, **more):
    return party(LOTN, state={"conditions": slugs}, **more)


STEALTH = {"traits": ["dexterity", "stealth"]}
MENACE = {"traits": ["charisma", "intimidation"], "against": ["resolve"]}
FRENZY = {"frenzy": True}


@pytest.mark.parametrize(
    ("who", "attempt", "other", "added"),
    [
        (party(LOTN, knows=["rapid-reflexes"], celerity=2), STEALTH, None, 2),
        (under("metamorphosis", options=["stealthy"]), STEALTH, None, 3),
        (under("metamorphosis", options=["stealthy"]), {"traits": ["wits", "stealth"]}, None, 0),
        (under("metamorphosis"), STEALTH, None, 0),
        (under("vicissitude", options=["horrifying-appearance"]), MENACE, GHOUL, 3),
        (under("vicissitude", options=["horrifying-appearance"]), MENACE, VAMPIRE, 0),
        (under("heart-of-darkness"), FRENZY, None, 2),
        (conditioned("blinded"), STEALTH, None, -5),
        (conditioned("blinded"), {"traits": ["stamina"]}, None, 0),
        (under("heightened-senses", state={"conditions": ["blinded"]}), STEALTH, None, 0),
        (
            under("eyes-of-the-beast", state={"conditions": ["blinded"]}),
            STEALTH | {"ticks": ["it-is-darkness-that-blinds"]},
            None,
            0,
        ),
        (party(LOTN, state={"worn": ["superior"]}), STEALTH, None, 0),
        (
            party(LOTN, state={"worn": ["superior"]}),
            STEALTH | {"ticks": ["the-superior-items-own-task"]},
            None,
            2,
        ),
        (
            party(LOTN, state={"worn": ["proficient"]}),
            STEALTH | {"ticks": ["the-proficient-items-own-task"]},
            None,
            1,
        ),
        (
            party(LOTN, state={"worn": ["artisan"]}),
            STEALTH | {"ticks": ["the-artisan-items-own-task-skill-2"]},
            None,
            3,
        ),
        (
            party(LOTN, clan="brujah", potency=3),
            FRENZY | {"ticks": ["it-is-a-brujahs-fury"]},
            None,
            -2,
        ),
        (
            party(LOTN),
            {"traits": ["strength"], "against": ["strength"], "ticks": ["a-second-grappler"]},
            conditioned("grappled"),
            1,
        ),
        (party(LOTN, potency=2), STEALTH | {"potency": True}, None, 2),
        (
            under("blood-of-potency", potency=2, state={"conditions": ["blood-surge"]}),
            STEALTH,
            None,
            2,
        ),
        (
            party(
                LOTN,
                knows=["enhance-the-wild-ride"],
                state={"conditions": ["blood-surge", "frenzy"]},
            ),
            STEALTH,
            None,
            2,
        ),
        (
            party(LOTN, knows=["enhance-the-wild-ride"], state={"conditions": ["blood-surge"]}),
            STEALTH,
            None,
            1,
        ),
        (bearing("quell-the-beast", conditioned("blood-surge")), STEALTH, None, 0),
    ],
)
def test_what_is_added_to_a_pool(who, attempt, other, added):
    tried = Attempt(**attempt)
    own = challenges.pools(LOTN, who, tried, other).own
    assert size(own.parts[len(tried.traits) or 2 :]) == added


@pytest.mark.parametrize(
    ("who", "attempt", "harder"),
    [
        (under("horrid-form"), FRENZY, 2),
        (party(LOTN, has={"merit:calm-heart": 3}), FRENZY, -2),
        (party(LOTN, has={"merit:calm-heart": 3}), FRENZY | {"ticks": ["it-is-a-brujahs-fury"]}, 0),
        (party(LOTN, clan="banu-haqim"), FRENZY | {"ticks": ["has-tasted-vampire-blood"]}, 1),
        (bearing("domitors-favor", GHOUL), {"traits": ["resolve"], "ticks": ["it-is-defiance"]}, 3),
    ],
)
def test_what_is_added_to_a_difficulty(who, attempt, harder):
    assert (
        challenges.pools(LOTN, who, Attempt(difficulty=3, **attempt), None).opposing.size
        == 3 + harder
    )


def test_banes_and_hunger_zero_show_on_a_frenzy_test():
    sated = party(LOTN, state={"counters": {"hunger": 0}}, clan="brujah")
    pools, result = settle(LOTN, sated, None, frenzy=True, throw="loss")
    assert (result.succeeded, pools.own.reminders) == (True, ["Hunger 0: This succeeds."])
    assert [(x.source, x.label) for x in consequences.ticks(pools)] == [
        ("Hunger 0", "A power causes the frenzy"),
        ("Short Fuse", "It is a Brujah’s Fury"),
    ]
    caused = {"frenzy": True, "throw": "loss", "ticks": ["a-power-causes-the-frenzy"]}
    assert not settle(LOTN, sated, None, **caused)[1].succeeded


BRAWL = {"attack": "brawl"}
SHOT = {"attack": "marksmanship"}
MIGHTY = party(LOTN, strength=5, dexterity=5, brawl=3, melee=3, marksmanship=3)
PLAIN = party(LOTN)
FIRE = {"attack": "melee", "weapon": ["bane-fire"]}


def wearing(*gear, **state):
    return party(LOTN, state={"worn": gear, **state}, dexterity=2, athletics=2)


@pytest.mark.parametrize(
    ("who", "other", "attempt", "throw", "expected"),
    [
        (party(LOTN, knows=["lethal-body"]), GHOUL, BRAWL, "win", "2 normal"),
        (party(LOTN, knows=["lethal-body"]), VAMPIRE, BRAWL, "win", "1 normal"),
        (under("touch-of-oblivion", "puissance", strength=5), PLAIN, BRAWL, "win", "1 aggravated"),
        (under("metamorphosis"), VAMPIRE, BRAWL, "win", "1 aggravated"),
        (under("horrid-form"), VAMPIRE, BRAWL, "win", "1 aggravated"),
        (
            under("baals-caress"),
            VAMPIRE,
            {"attack": "melee", "ticks": ["with-the-coated-weapon"]},
            "win",
            "1 aggravated",
        ),
        (party(LOTN, knows=["unerring-aim"]), VAMPIRE, SHOT, "loss", "miss"),
        (
            party(LOTN, knows=["unerring-aim"], dexterity=5),
            PLAIN,
            SHOT | {"ticks": ["unerring-aim-a-rouse-check-once-a-turn"]},
            None,
            "1 normal",
        ),
        (
            party(LOTN, knows=["lightning-strike"]),
            VAMPIRE,
            BRAWL | {"ticks": ["lightning-strike-a-rouse-check-celerity-5-may-defend"]},
            None,
            "1 normal",
        ),
        (
            MIGHTY,
            party(LOTN, knows=["velocity"]),
            BRAWL | {"ticks": ["velocity-a-rouse-check-once-a-turn"]},
            "win",
            "1 normal",
        ),
        (
            MIGHTY,
            under("unliving-hive"),
            SHOT | {"ticks": ["a-swarm-takes-the-shot-a-rouse-check"]},
            "win",
            "miss",
        ),
        (conditioned("blinded", dexterity=5, marksmanship=5), PLAIN, SHOT, "win", "miss"),
        (PLAIN, conditioned("helpless", dexterity=5), BRAWL, "loss", "1 normal"),
        (
            PLAIN,
            under("aegis", dexterity=3),
            FIRE | {"ticks": ["aegis-takes-this-one-once-a-turn-not-sunlight"]},
            "win",
            "1 normal",
        ),
        (MIGHTY, under("flesh-of-marble"), BRAWL | {"ticks": ["sunlight"]}, "win", "2 normal"),
        (MIGHTY, under("form-of-mist"), BRAWL, "win", "0 normal"),
        (
            PLAIN,
            under("tenebrous-avatar", dexterity=3),
            FIRE | {"ticks": ["fire-or-sunlight"]},
            "win",
            "2 aggravated",
        ),
        (MIGHTY, wearing(), SHOT, "win", "2 normal"),
        (MIGHTY, wearing("ballistic"), SHOT, "win", "1 normal"),
        (MIGHTY, wearing("ballistic", transformed=True), SHOT, "win", "2 normal"),
        (MIGHTY, wearing("ballistic"), SHOT | {"weapon": ["destructive"]}, "win", "2 normal"),
        (MIGHTY, under("adaptability", dexterity=2, athletics=2), SHOT, "win", "1 normal"),
        (
            party(LOTN, strength=5, melee=2),
            wearing(),
            {"attack": "melee", "weapon": ["devastating"]},
            "win",
            "2 normal",
        ),
        (
            MIGHTY,
            wearing("environmental"),
            FIRE | {"ticks": ["it-is-the-hazard-that-the-item-is-proof-against"]},
            "win",
            "0 aggravated",
        ),
        (PLAIN, party(LOTN, "werewolf"), SHOT | {"weapon": ["bane-silver"]}, "win", "1 aggravated"),
        (
            PLAIN,
            party(LOTN, "changeling"),
            SHOT | {"weapon": ["bane-cold-iron"]},
            "win",
            "1 aggravated",
        ),
        (PLAIN, VAMPIRE, SHOT | {"weapon": ["bane-silver"]}, "win", "1 normal"),
    ],
)
def test_what_an_attack_does(who, other, attempt, throw, expected):
    pools, result = settle(LOTN, who, other, throw=throw, **attempt)
    assert (f"{result.damage} {pools.damage_kind}" if result.succeeded else "miss") == expected
    offered = consequences.ticks(
        challenges.pools(LOTN, who, Attempt(**attempt | {"ticks": ()}), other)
    )
    assert {*attempt.get("ticks", ())} <= {x.slug for x in offered}


@pytest.mark.parametrize(
    ("attack", "ticks", "added"),
    [
        ("brawl", [], -2),
        ("marksmanship", [], 3),
        ("marksmanship", ["the-shot-is-from-within-2-steps"], -2),
    ],
)
def test_the_prone_defend_by_distance(attack, ticks, added):
    assert challenges.defence(LOTN, conditioned("prone"), attack, ticks=ticks).size == 1 + added


@pytest.mark.parametrize(
    ("who", "other", "attempt", "on_her", "on_him"),
    [
        (under("staggering-strike"), VAMPIRE, BRAWL, "", "Staggered"),
        (under("staggering-strike"), VAMPIRE, SHOT, "", ""),
        (under("feral-weapons"), VAMPIRE, BRAWL, "", "a Rouse check"),
        (under("feral-weapons"), GHOUL, BRAWL, "", ""),
        (under("touch-of-oblivion"), VAMPIRE, BRAWL, "", "Blinded"),
        (
            under("touch-of-oblivion"),
            VAMPIRE,
            BRAWL | {"ticks": ["the-touch-leaves-them-weakened"]},
            "",
            "Weakened",
        ),
        (
            under("scorpions-touch"),
            GHOUL,
            {"attack": "melee", "ticks": ["with-the-poisoned-weapon"]},
            "",
            "Impaired",
        ),
        (under("fist-of-caine"), under("personal-armor"), BRAWL, "1 aggravated", ""),
    ],
)
def test_what_follows_a_hit_and_not_a_miss(who, other, attempt, on_her, on_him):
    def follows(throw):
        pools, result = settle(LOTN, who, other, throw=throw, **attempt)
        due = consequences.of_challenge(pools, result)
        return tuple(
            ", ".join(consequences.of_outcomes(pool.force, each, pools.damage_kind).lines)
            for pool, each in zip((pools.own, pools.opposing), due, strict=True)
        )

    assert (follows("win"), follows("loss")) == ((on_her, on_him), ("", ""))


@pytest.mark.parametrize(
    ("who", "is_injured"),
    [
        (party(LOTN, stamina=3, state={"counters": {"normal": 4}}), True),
        (party(LOTN, stamina=3, state={"counters": {"normal": 3}}), False),
        (
            party(
                LOTN,
                stamina=3,
                state={"counters": {"normal": 3}},
                has={"flaw:low-pain-threshold": 1},
            ),
            True,
        ),
        (party(LOTN, stamina=3, state={"counters": {"normal": 6}}, knows=["toughness"]), False),
        (
            under("horrid-form", options=["deadened-nerves"], state={"counters": {"normal": 3}}),
            False,
        ),
    ],
)
def test_who_is_injured(who, is_injured):
    assert (harm.penalty(force(who)) == 0) == is_injured


def test_what_hinders_mending():
    def mending(who):
        move = moves.mend(force(who), None, True, Loaded())
        return move.mending_rates["normal"], force(who, "mend").total("mending-checks")

    potent = party(LOTN, potency=2)
    assert mending(potent) == (2, 0)
    assert mending(bearing("extinguish-vitae", potent)) == (1, 0)
    assert mending(bearing("extinguish-vitae", PLAIN)) == (1, 1)
    assert mending(bearing("aura-of-decay", potent)) == (1, 0)
    assert mending(bearing("aura-of-decay", PLAIN)) == (1, 0)


def test_what_helps_feeding():
    elder = force(under("animal-succulence", potency=5))
    fed = moves.feed(elder, 1, "animal")
    assert (fed.feeds, fed.hunger_floor) == (2, 1)
    fed = moves.feed(elder, 1, "choleric")
    assert (fed.feeds, fed.hunger_floor) == (1, 2)
    assert moves.feed(force(under("horrid-form", options=["horrific-maw"])), 1).feeds == 2


@pytest.mark.parametrize(("throw", "added"), [("win", 2), ("loss", 1)])
def test_blood_of_potency_gives_something_even_on_a_loss(throw, added):
    assert [x.by for x in used("blood-of-potency", throw=throw).working.modifiers] == [added]


@pytest.mark.parametrize("power", ["aura-of-decay", "stygian-shroud"])
def test_only_the_living_take_damage_each_turn(power):
    taken = [
        [x.damage for _source, x in force(bearing(power, who)).outcomes("turn")]
        for who in (GHOUL, VAMPIRE)
    ]
    assert taken == [[1], []]


def test_a_players_own_pool_says_what_would_count_against_a_mortal():
    who = under("vicissitude", options=["horrifying-appearance"])
    own = challenges.own_pool(LOTN, who, Attempt(**MENACE))
    assert own.size == 1
    assert [x.split(",")[0] for x in own.reminders] == ["Vicissitude: Add 3 to her pool"]
