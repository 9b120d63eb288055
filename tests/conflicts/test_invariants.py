"""Whatever happens in whatever order, the rules that hold the night together still hold."""

from collections import Counter
from contextlib import suppress
from datetime import timedelta
from random import Random

import pytest
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from characters.models import Character
from chronicles.core.errors import Conflict, Refused
from conflicts.models import Deed, Effect
from conflicts.services import beast, chance, clashes, combat, conditions, effects, scenes
from conflicts.services.beast import surge
from conflicts.services.challenges import settle_challenge
from conflicts.services.night import call_dawn
from conflicts.services.trackers import set_trackers, wound
from rulebook.character.figures import health_boxes
from rulebook.character.trackers import trackers
from rulebook.play.challenges import THROWS
from tests.conflicts.night import EVENING, Night
from tests.conflicts.snapshots import check_cache, check_perception

pytestmark = [pytest.mark.slow, pytest.mark.sqlite_only]
NUMBER = st.integers(0, 11)
FORMS = st.sampled_from(["shapechange", "form-of-mist", "tenebrous-avatar"])
AIMED = st.sampled_from(["mesmerize", "mesmerize", "compel", "awe", "entrancement", "blood-rash"])
AGO = st.sampled_from([0, 0, 0, 20, 2000])


def test_a_night_of_anything(night, clock):
    staff = night.storyteller
    users = [night.isolde, night.mateo, night.selene]

    def pick(things, number):
        things = list(things)
        if not things:
            raise Conflict("There is none to pick.")
        return things[number % len(things)]

    class Play(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.savepoint = transaction.savepoint()
            clock.move_to(EVENING)
            chance.source = Random(1)

        def teardown(self):
            transaction.savepoint_rollback(self.savepoint)
            cache.clear()

        def use(self, user, power, *targets, ago=0):
            at = timezone.now() - timedelta(minutes=ago)
            with suppress(Conflict):
                night.use(
                    user, power, *targets, at=at, scene=None, rouse_failures=None, override="Yes"
                )

        @rule(user=st.sampled_from(users), power=AIMED, ago=AGO)
        def aim(self, user, power, ago):
            self.use(user, power, night.jenny, ago=ago)

        @rule(first=NUMBER)
        def fight_over_her(self, first):
            for user in (pick(users, first), pick(users, first + 1)):
                self.use(user, "mesmerize", night.jenny)

        @rule(power=FORMS, ago=AGO)
        def transform(self, power, ago):
            self.use(night.mateo, power, ago=ago)

        @rule(who=NUMBER, amount=st.integers(1, 5), kind=st.sampled_from(["normal", "aggravated"]))
        def hurt(self, who, amount, kind):
            wound(staff, pick([night.isolde, night.jenny], who), amount, kind)

        @rule(who=NUMBER, throw=st.sampled_from(THROWS), surging=st.booleans())
        def punch(self, who, throw, surging):
            with suppress(Conflict, Refused):
                if surging:
                    surge(staff, night.selene)
                victim = pick([night.isolde, night.jenny], who)
                settle_challenge(staff, night.selene, victim, attack="brawl", throw=throw)

        @rule(seconds=st.sampled_from([1, 7, 1800, 40_000]))
        def wait(self, seconds):
            clock.shift(seconds)

        @rule(which=NUMBER, who=NUMBER, dismissed=st.booleans())
        def settle(self, which, who, dismissed):
            with suppress(Conflict, Refused):
                offer = pick(sorted(night.offers(), key=lambda x: x.began_by.number), which)
                if dismissed:
                    clashes.dismiss_clash(staff, offer)
                else:
                    clashes.settle_clash(
                        staff, offer, winner=pick(offer.contestants.all(), who).character
                    )

        @rule(which=NUMBER)
        def end_one(self, which):
            with suppress(Conflict):
                effects.end_effect(
                    staff, pick(Effect.objects.running().order_by("began_by__number"), which)
                )

        @rule(steps=st.lists(st.sampled_from([combat.advance] * 3 + [combat.go_back]), max_size=5))
        def fight(self, steps):
            with suppress(Conflict):
                combat.set_order(staff, night.scene, {night.isolde: 8, night.mateo: 3})
                for step in steps:
                    step(staff, night.scene)

        @rule(what=st.sampled_from(["combat", "scene", "dawn", "sleep"]))
        def sweep(self, what):
            with suppress(Conflict):
                {
                    "combat": lambda: combat.end_combat(staff, night.scene),
                    "scene": lambda: scenes.end_scene(staff, night.scene),
                    "dawn": lambda: call_dawn(staff),
                    "sleep": lambda: conditions.add_condition(staff, night.mateo, "asleep"),
                }[what]()

        @rule(back=st.lists(st.integers(0, 3), min_size=1, max_size=2))
        def undo(self, back):
            for number in back:
                with suppress(Conflict):
                    night.undo(
                        pick(Deed.objects.filter(undone_at=None).exclude(kind="note"), number)
                    )

        @rule()
        def look_at_the_snapshot(self):
            check_cache(staff)
            check_perception(night.player)

        @invariant()
        def nothing_stacks(self):
            held = list(Effect.objects.in_force())
            kinds = Counter((x.target_id, "form" if x.transformative else x.power) for x in held)
            assert max(kinds.values(), default=1) == 1

        @invariant()
        def trackers_stay_in_range(self):
            for character in Character.objects.all():
                boxes = health_boxes(staff.rules, character.sheet)
                limits = trackers(staff.rules, character.sheet, boxes)
                stored = dict(character.trackers)
                damage = [stored.pop(kind, 0) for kind in staff.rules.ruleset.damage_kinds]
                assert 0 <= min(damage) <= sum(damage) <= limits["health"].maximum
                assert all(0 <= n <= limits[slug].maximum for slug, n in stored.items())

        @invariant()
        def nothing_outlives_its_end(self):
            for x in Effect.objects.running().select_related("scene", "combat"):
                lasts = {"hours:1": timedelta(hours=1)}.get(x.duration, timedelta(hours=25))
                if x.ends_on != "count" and (x.transformative or x.duration != "scene"):
                    assert timezone.now() - x.began_at < lasts
                assert not (x.duration == "scene" and x.scene and x.scene.ended_at)
                assert not (
                    x.combat and (x.combat.ended_at or x.combat.now.has_reached(x.last_count))
                )
                if x.transformative:
                    assert not x.target.conditions.filter(created_at__gt=x.began_at).exists()
                    dawns = Deed.objects.filter(kind="dawn", undone_at=None)
                    assert not dawns.filter(created_at__gt=x.began_at).exists()

    run_state_machine_as_test(Play, settings=settings(max_examples=25, stateful_step_count=25))


STEPS = st.sampled_from(["punch", "wound", "mend", "surge", "feed", "rouse", "stain", "remorse"])


@pytest.mark.parametrize("ruleset", ["lotn", "requiem"])
def test_undoing_everything_restores_every_tracker(db, ruleset):
    night = Night(ruleset)
    staff = night.storyteller
    cast = [night.isolde, night.mateo, night.jenny]
    kinds = night.rules.ruleset.damage_kinds
    won = {"succeeded": True, "override": "Yes"}
    acts = {
        "punch": lambda who, n: settle_challenge(staff, night.selene, who, attack="brawl", **won),
        "wound": lambda who, n: wound(staff, who, n, kinds[n % len(kinds)]),
        "mend": lambda who, n: beast.mend(staff, who),
        "surge": lambda who, n: surge(staff, who),
        "feed": lambda who, n: beast.feed(staff, who, n),
        "rouse": lambda who, n: beast.rouse(staff, who, failed=True),
        "stain": lambda who, n: set_trackers(staff, who, {"stains": n}),
        "remorse": lambda who, n: beast.record_remorse(staff, who, passed=False),
    }

    def standing():
        found = Character.objects.order_by("name")
        return [(x.trackers, x.traits, x.conditions.current().count()) for x in found]

    before = standing()

    @settings(max_examples=15)
    @given(
        st.lists(
            st.tuples(STEPS, st.sampled_from(cast), st.integers(1, 5)), min_size=8, max_size=20
        )
    )
    def play_and_undo(steps):
        savepoint = transaction.savepoint()
        for step, who, number in steps:
            with suppress(Conflict, Refused, ValidationError):
                acts[step](who, number)
        for deed in Deed.objects.filter(kind="act"):
            night.undo(deed)
        after = standing()
        transaction.savepoint_rollback(savepoint)
        assert after == before

    play_and_undo()
