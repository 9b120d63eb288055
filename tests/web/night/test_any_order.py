"""A random night on three phones comes out as if it had been played with signal."""

from contextlib import contextmanager, suppress
from datetime import timedelta
from random import Random

import pytest
from django.core.exceptions import ValidationError
from django.db import transaction

from characters.models import Attendance, Character
from characters.services.games import schedule_game
from chronicles.core.errors import Conflict, Refused
from conflicts.models import Clash, Condition, Deed, Effect
from conflicts.queries.lineup import Side
from conflicts.services import activations, challenges, clashes, conditions, deeds, trackers
from story.models import Boon, PhoneRecord
from story.services.boons import record_boon
from story.services.door import welcome
from tests.cast import xp_of
from tests.conflicts.night import EVENING, Night
from tests.web.night.phones import Phone

STEP = timedelta(minutes=3)
CONDITIONS = ("prone", "blinded", "impaired", "staggered", "torpor")


def random_deed(night, dice):
    """A kind of record, and its facts."""
    rules = night.rules
    who, other = dice.sample([night.isolde, night.mateo, night.wren, night.selene], 2)
    result = {"throw": dice.choice(["win", "win", "tie", "loss"])}
    powers = [
        (night.isolde, "awe", []),
        (night.isolde, "mesmerize", [night.wren]),
        (night.mateo, "mesmerize", [night.wren]),
        (night.mateo, "resiliency", []),
        (night.mateo, "shapechange", []),
        (night.wren, "unseen-passage", []),
    ]
    paid = {"rouse_failures": dice.randint(0, 1)}
    if rules.ruleset.rolls_dice:
        result = {"successes": dice.randint(0, 3)}
        powers = [(night.isolde, "mesmerize", [night.wren]), (night.wren, "face-in-the-crowd", [])]
        paid = {}
    user, power, targets = dice.choice(powers)
    tracker = dice.choice(["health", "willpower", rules.ruleset.fuel])
    wound = {"amount": dice.randint(1, 3), "kind": dice.choice(rules.ruleset.damage_kinds)}
    sides = [{"character": x, "power": "mesmerize"} for x in (night.isolde, night.mateo)]
    used = {"character": user, "power": power, "targets": targets, "succeeded": True, **paid}
    choices = [
        ("wound", {"character": who, **wound}),
        *[("tracker", {"character": who, "tracker": tracker, "step": dice.choice([-1, 1, 1])})] * 3,
        ("condition", {"character": who, "condition": dice.choice(CONDITIONS[:-1])}),
        *[("lift", {"character": who, "condition": dice.choice(CONDITIONS)})] * 2,
        *[("challenge", {"character": who, "target": other, "attack": "brawl", **result})] * 2,
        *[("power", used)] * 2,
        ("clash", {"contestants": sides, "winner": dice.choice(sides)["character"]}),
        ("boon", {"creditor": who, "debtor": other, "level": "minor"}),
        ("note", {"text": f"They left at {dice.random()}"}),
    ]
    return dice.choice(choices)


def with_signal(member, kind, facts):
    """By the ordinary service, at the time of the clock."""
    if kind == "lift":
        hers = Condition.objects.current().filter(character=facts["character"])
        if held := hers.filter(slug=facts["condition"]).first():
            conditions.lift_condition(member, held)
    elif kind == "clash":
        sides = [Side(**side) for side in facts["contestants"]]
        clashes.call_clash(member, sides, winner=facts["winner"])
    elif kind == "tracker":
        with suppress(Conflict):  # at its limit, where a record changes nothing
            trackers.step_tracker(member, **facts)
    elif kind == "note":
        deeds.note(member, f"Note: {facts['text']}")
    elif kind == "power":
        activations.use_power(member, had_attention=True, **facts)
    else:
        services = {
            "check-in": welcome,
            "wound": trackers.wound,
            "condition": conditions.add_condition,
            "challenge": challenges.settle_challenge,
            "boon": record_boon,
        }
        services[kind](member, **facts)


def how_things_stand(night):
    names = ("target__name", "user__name", "power", "began_at", "ends_at", "ended_at")
    log = Deed.objects.visible_to(night.storyteller).exclude(text__contains="no change to")
    return {
        "trackers": {x.name: x.counters(night.rules) for x in Character.objects.all()},
        "conditions": sorted(Condition.objects.current().values_list("character__name", "slug")),
        "effects": list(Effect.objects.order_by("began_at", "power").values_list(*names)),
        "clashes": list(Clash.objects.values_list("created_at", "status", "winner")),
        "log": list(log.values_list("created_at", "by", "text")),
        "xp": [xp_of(x) for x in night.everybody],
        "came": list(Attendance.objects.values_list("character__name", "created_at")),
        "boons": list(Boon.objects.values_list("debtor", "creditor", "status", "created_at")),
    }


@contextmanager
def rolled_back(clock):
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    clock.move_to(EVENING)


def play_both_ways(night, clock, seed, length):
    dice = Random(seed)
    game = schedule_game(night.storyteller, "Elysium", EVENING.date(), xp=300)
    makers = [night.storyteller, night.admin, night.join("dora", door=True)]
    script = []
    for _ in range(length):
        member = dice.choice([*makers, *makers[:2] * 3])
        arrival = ("check-in", {"game": game, "character": dice.choice([night.isolde, night.wren])})
        is_at_door = member.door or dice.random() < 0.1
        script.append((member, *(arrival if is_at_door else random_deed(night, dice))))
    home = EVENING + STEP * length + timedelta(hours=dice.choice([0, 2, 14]))

    with rolled_back(clock):
        refused = 0
        for member, kind, facts in script:
            clock.shift(STEP)
            try:
                with_signal(member, kind, facts)
            except (Refused, Conflict, ValidationError):
                refused += 1
        clock.move_to(home)
        expected = how_things_stand(night)
    assert refused < length / 2

    for order in (makers, makers[::-1]):
        with rolled_back(clock):
            phones = {x: Phone(x, timedelta(minutes=dice.randint(-200, 200))) for x in order}
            for member, kind, facts in script:
                clock.shift(STEP)
                phones[member].record(kind, **facts)
            clock.move_to(home)
            while waiting := [x for x in phones.values() if x.queue]:
                for phone in waiting:
                    phone.send(most=length // 3)
            assert how_things_stand(night) == expected
            assert PhoneRecord.objects.held().count() == refused


def test_a_short_night_is_the_same_whichever_phone_comes_back_first(night, clock):
    play_both_ways(night, clock, seed=0, length=18)


@pytest.mark.slow
@pytest.mark.sqlite_only
@pytest.mark.parametrize(("ruleset", "seed"), [("lotn", 13), ("lotn", 25), ("requiem", 3)])
def test_a_random_night_is_the_same_whichever_phone_comes_back_first(db, clock, ruleset, seed):
    play_both_ways(Night(ruleset), clock, seed, length=60)


@pytest.mark.slow
@pytest.mark.sqlite_only
@pytest.mark.parametrize("ruleset", ["lotn", "requiem"])
def test_late_wounds_and_steps_fit_in_among_those_made_with_signal(db, clock, ruleset):
    night = Night(ruleset)
    dice = Random(ruleset)
    kinds = ("wound", "tracker")
    drawn = (random_deed(night, dice) for _ in range(150))
    script = [(dice.choice([night.storyteller, night.admin]), *x) for x in drawn if x[0] in kinds]
    # A page refuses a step at a limit, and a late wound could not bring that step back.
    services = {"wound": trackers.wound, "tracker": trackers.move_tracker}
    with rolled_back(clock):
        for member, kind, facts in script:
            clock.shift(STEP)
            services[kind](member, **facts)
        expected = how_things_stand(night)

    phone = Phone(night.admin)
    for member, kind, facts in script:
        clock.shift(STEP)
        if member == phone.member:
            phone.record(kind, **facts)
        else:
            services[kind](member, **facts)
    assert set(phone.outcomes()) == {"applied"}
    assert how_things_stand(night) == expected
