"""Random nights with undos in any order, against a replay that shares no code with the product."""

import re
from collections import Counter
from dataclasses import dataclass, field
from random import Random

import pytest
from django.db import transaction
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from characters.models import Character
from chronicles.core.errors import Conflict, Refused
from conflicts.models import Condition, Deed
from conflicts.services import beast, chance, trackers
from conflicts.services.challenges import settle_challenge
from conflicts.services.night import end_night
from rulebook.learning.legality import breaches
from tests.conflicts.night import Night

KINDS = {"lotn": ["normal", "aggravated"], "requiem": ["bashing", "lethal", "aggravated"]}
WHO = st.sampled_from(["Isolde", "Isolde", "Jenny"])
AMOUNT = st.integers(1, 5)


@dataclass
class Body:
    """A character's trackers, as a player would keep them on paper."""

    ruleset: str
    vampire: bool
    boxes: int
    most: dict
    rest: dict
    levels: dict = field(default_factory=dict)
    marks: list = field(default_factory=list)  # 0 is the lightest kind
    fallen: set = field(default_factory=set)
    humanity: int = 7

    def counters(self):
        damage = {kind: self.marks.count(n) for n, kind in enumerate(KINDS[self.ruleset])}
        return self.rest | self.levels | damage

    def step(self, tracker, by):
        if tracker != "health":
            self.levels[tracker] = max(0, min(self.counters()[tracker] + by, self.most[tracker]))
        elif by > 0:
            self.heal(sorted(self.marks)[:by])
        elif len(self.marks) < self.boxes:
            self.hurt(min(-by, self.boxes - len(self.marks)), 0)

    def set(self, tracker, level):
        now = self.boxes - len(self.marks) if tracker == "health" else self.counters()[tracker]
        self.step(tracker, level - now)

    def heal(self, marks):
        for mark in marks:
            self.marks.remove(mark)
            self.fallen.discard("unconscious")

    def hurt(self, amount, kind):
        worst = len(KINDS[self.ruleset]) - 1
        past_full = False
        for _point in range(amount):
            self.marks.sort()
            if len(self.marks) < self.boxes:
                self.marks.append(kind)
                continue
            past_full = True
            if kind == worst:
                self.marks[0] = worst
            elif self.ruleset == "requiem":
                self.marks[0] = min(self.marks[0] + 1, worst)
        if len(self.marks) < self.boxes:
            return
        if not self.vampire:
            self.fallen.add("unconscious")
        elif past_full if self.ruleset == "lotn" else 0 not in self.marks:
            self.fallen.add("torpor")

    def feed(self, amount, killed):
        if self.ruleset == "requiem":
            self.step("vitae", amount)
        else:
            hunger = self.counters()["hunger"]
            self.set("hunger", min(hunger, max(hunger - amount, 0 if killed else 1)))

    def mend(self, failed):
        if self.ruleset == "lotn":
            assert 0 in self.marks
            self.heal([0])
            self.step("hunger", int(failed))
        else:
            assert self.counters()["vitae"] > 0
            self.heal([0] * min(self.marks.count(0), 2) or [1])
            self.step("vitae", -1)

    def remorse(self, passed):
        assert self.counters()["stains"] > 0
        self.set("stains", 0)
        self.humanity -= not passed

    def sleep(self, tracker_slugs):
        if "health" in tracker_slugs:
            self.heal(list(self.marks))
        self.levels |= {x: n for x, n in self.rest.items() if x in tracker_slugs}


def bodies(ruleset):
    if ruleset == "lotn":
        most = {"willpower": 4, "hunger": 5, "stains": 10}
        isolde = Body(ruleset, True, 4, most, {"willpower": 4, "hunger": 1, "stains": 0})
    else:
        most = {"willpower": 4, "vitae": 10}
        isolde = Body(ruleset, True, 6, most, most)
    return {
        "Isolde": isolde,
        "Jenny": Body(ruleset, False, isolde.boxes, {"willpower": 2}, {"willpower": 2}),
    }


def said(text):
    """The changes that a line of the log states, by character and counter."""
    found = Counter()
    name = text.split()[0].rstrip(":")
    for part in text.split(" · "):
        name = named[1] if (named := re.match(r"(Isolde|Jenny):", part)) else name
        for counter, change in re.findall(r"(\w+)(?: damage)? ([+−]\d+)", part):
            found[name, counter.lower()] = int(change.replace("−", "-"))
    return found


def check_names_what_rests_on(deed, refusal):
    later = Deed.objects.after(deed)
    if later.nights_ends():
        assert "The night has ended" in refusal
    else:
        assert any(x.text in refusal for x in later)


def machine(night, ruleset):
    staff = night.storyteller
    cast = {"Isolde": night.isolde, "Jenny": night.jenny}
    fuel = "hunger" if ruleset == "lotn" else "vitae"
    kinds = KINDS[ruleset]
    tracker = st.sampled_from(["health", "willpower", fuel, fuel])

    class Play(RuleBasedStateMachine):
        undone = 0

        def __init__(self):
            super().__init__()
            self.savepoint = transaction.savepoint()
            self.script = {}  # by deed, what it does on paper
            chance.source = Random(1)

        def teardown(self):
            transaction.savepoint_rollback(self.savepoint)

        def do(self, act, on_paper):
            last = night.last_deed()
            try:
                act()
            except (Conflict, Refused):
                return
            if (deed := night.last_deed()) != last:
                self.script[deed] = on_paper

        def replay(self):
            people = bodies(ruleset)
            changes = {}
            for deed, on_paper in self.script.items():
                before = {name: x.counters() for name, x in people.items()}
                on_paper(people)
                changes[deed.pk] = {
                    (name, slug): level - before[name][slug]
                    for name, body in people.items()
                    for slug, level in body.counters().items()
                    if level != before[name][slug]
                }
            return people, changes

        @rule(who=WHO, amount=AMOUNT, kind=st.integers(0, len(kinds) - 1))
        def wound(self, who, amount, kind):
            self.do(
                lambda: trackers.wound(staff, cast[who], amount, kinds[kind]),
                lambda people: people[who].hurt(amount, kind),
            )

        @rule(who=WHO)
        def punch(self, who):
            self.do(
                lambda: settle_challenge(
                    staff, night.selene, cast[who], attack="brawl", succeeded=True
                ),
                lambda people: people[who].hurt(1, 0),
            )

        @rule(who=WHO, slug=tracker, by=st.sampled_from([-1, 1]))
        def step(self, who, slug, by):
            slug = "health" if who == "Jenny" else slug
            self.do(
                lambda: trackers.step_tracker(staff, cast[who], slug, by),
                lambda people: people[who].step(slug, by),
            )

        @rule(who=WHO, slug=tracker, level=st.integers(0, 4))
        def set_level(self, who, slug, level):
            slug = "health" if who == "Jenny" else slug
            self.do(
                lambda: trackers.set_trackers(staff, cast[who], {slug: level}),
                lambda people: people[who].set(slug, level),
            )

        @rule(amount=AMOUNT, killed=st.booleans())
        def feed(self, amount, killed):
            self.do(
                lambda: beast.feed(staff, night.isolde, amount, killed=killed),
                lambda people: people["Isolde"].feed(amount, killed),
            )

        @rule(failed=st.booleans())
        def mend(self, failed):
            self.do(
                lambda: beast.mend(staff, night.isolde, failed),
                lambda people: people["Isolde"].mend(failed),
            )

        @rule()
        def use_a_power(self):
            power, step = ("awe", 1) if ruleset == "lotn" else ("iron-edict", -1)
            choices = {"scene": None, "rouse_failures": max(step, 0), "succeeded": False}
            self.do(
                lambda: night.use(night.isolde, power, **choices),
                lambda people: people["Isolde"].step(fuel, step),
            )

        @precondition(lambda self: ruleset == "lotn")
        @rule(passed=st.none() | st.booleans())
        def stain_and_repent(self, passed):
            self.do(
                lambda: trackers.step_tracker(staff, night.isolde, "stains", 1),
                lambda people: people["Isolde"].step("stains", 1),
            )
            if passed is not None and self.replay()[0]["Isolde"].humanity > 1:
                self.do(
                    lambda: beast.record_remorse(staff, night.isolde, passed),
                    lambda people: people["Isolde"].remorse(passed),
                )

        @precondition(lambda self: len(self.script) > 6)
        @rule(keeping=st.sets(WHO))
        def end_the_night(self, keeping):
            def on_paper(people):
                for name, body in people.items():
                    body.sleep({"willpower", fuel} | (set() if name in keeping else {"health"}))

            self.do(lambda: end_night(staff, keep_wounds=[cast[x].pk for x in keeping]), on_paper)

        @precondition(lambda self: len(self.script) > 2)
        @rule(places=st.lists(st.integers(0, 30), min_size=1, max_size=3))
        def undo(self, places):
            for place in places:
                deed = list(self.script)[place % len(self.script)]
                try:
                    night.undo(deed)
                except Conflict as refusal:
                    check_names_what_rests_on(deed, str(refusal))
                else:
                    del self.script[deed]
                    Play.undone += 1
                self.all_is_as_on_paper()

        @invariant()
        def all_is_as_on_paper(self):
            people, changes = self.replay()
            held = set(Condition.objects.current().values_list("character__name", "slug"))
            assert held == {(name, slug) for name, x in people.items() for slug in x.fallen}
            for character in Character.objects.filter(name__in=people):
                body = people[character.name]
                counters = character.counters(staff.rules)
                assert {x: n for x, n in counters.items() if x != "tally"} == body.counters()
                assert not body.vampire or character.sheet.rating("humanity") == body.humanity
                assert breaches(staff.rules, character.sheet) == {}
            assert {x.pk: said(x.text) for x in Deed.objects.filter(pk__in=changes)} == changes

    return Play


@pytest.mark.parametrize("ruleset", KINDS)
def test_undos_in_any_order_leave_what_a_replay_without_them_gives(db, ruleset):
    play = machine(Night(ruleset), ruleset)
    # Shrinking a failure would take minutes, and its steps are few enough to read.
    quick = settings(max_examples=15, stateful_step_count=40, phases=[Phase.generate])
    run_state_machine_as_test(play, settings=quick)
    assert play.undone > 20
