"""What a deed asks of a character's trackers, and what comes of it.

A tracker has limits, so the same move changes it by more or less as it stands. The log keeps the
move, and an undo makes the later ones again.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from rulebook.character import figures, trackers
from rulebook.character.in_force import InForce, in_force
from rulebook.character.sheet import Sheet
from rulebook.character.state import AT_REST
from rulebook.character.wounds import Wounds
from rulebook.core.value import Value
from rulebook.play import harm
from rulebook.rulesets.rules import Rules

Counters = Mapping[str, int]


class Move(Value):
    """`steps` and `levels` name counters, or `health`."""

    steps: dict[str, int] = {}
    is_cost: bool = False  # the steps paid for something
    levels: dict[str, int] = {}
    damage: int = 0
    damage_kind: str = ""
    mends: bool = False
    feeds: int = 0  # the Hunger slaked, or the Vitae taken
    kills: bool = False
    tests_remorse: bool = False

    # The figures that were in force when it was made. Where there is none, her sheet's is used.
    boxes: int | None = None
    mending_rates: dict[str, int] | None = None
    hunger_floor: int | None = None

    def needs_boxes(self, rules: Rules) -> bool:
        named = {*self.steps, *self.levels}
        return bool(self.damage or self.mends or named & {"health", *rules.ruleset.damage_kinds})


@dataclass(frozen=True)
class Moved:
    stored: dict[str, int]
    changes: dict[str, int]  # how far each counter really went
    collapse: str  # the Condition that the wounds bring, if any


def _wounds_after(rules: Rules, before: Wounds, move: Move) -> Wounds:
    if move.damage:
        return before.hurt(move.damage, move.damage_kind, rules.ruleset.wounds_worsen)
    after = before.with_left(move.levels.get("health", before.left) + move.steps.get("health", 0))
    marked = {
        kind: max(move.levels.get(kind, boxes) + move.steps.get(kind, 0), 0)
        for kind, boxes in after.damage.items()
    }
    return after.with_marks(Wounds(after.boxes, marked).marks)


def _steps(rules: Rules, sheet: Sheet, now: Counters, move: Move, wounds: Wounds) -> Counter[str]:
    steps = Counter(move.steps)
    steps.update({slug: level - now[slug] for slug, level in move.levels.items() if slug in now})
    after = _wounds_after(rules, wounds, move)
    for kind, boxes in after.damage.items():
        # Damage beyond a track that has shrunk stays stored, until her wounds change.
        steps[kind] = 0 if after == wounds else boxes - now[kind]
    if move.mends:
        rates = move.mending_rates or harm.mending_rates(in_force(rules, sheet, AT_REST))
        for kind, boxes in harm.mending(rates, wounds.damage).items():
            steps[kind] = wounds.damage[kind] - boxes - now[kind]
    if move.feeds:
        floor = move.hunger_floor
        if floor is None:
            floor = harm.hunger_floor(in_force(rules, sheet, AT_REST), move.kills)
        steps.update(harm.feeding(now, move.feeds, floor))
    if move.tests_remorse:
        steps["stains"] -= now.get("stains", 0)
    return steps


def make(rules: Rules, sheet: Sheet, stored: Counters, move: Move) -> Moved:
    boxes = move.boxes or figures.health_boxes(rules, sheet)
    wounds = trackers.wounds(rules, sheet, stored, boxes)
    before = trackers.counters(rules, sheet, stored)
    moved = trackers.moved(rules, sheet, stored, _steps(rules, sheet, before, move, wounds))
    after = trackers.counters(rules, sheet, moved)
    changes = {slug: after[slug] - level for slug, level in before.items() if after[slug] != level}
    overflowed = move.damage > wounds.left
    collapse = ""
    if overflowed or any(changes.get(kind, 0) > 0 for kind in rules.ruleset.damage_kinds):
        left = trackers.wounds(rules, sheet, moved, boxes)
        collapse = harm.collapse(rules, sheet, left, overflowed)
    return Moved(moved, changes, collapse)


def moves_wounds(rules: Rules, changes: Counters) -> bool:
    return any(kind in changes for kind in rules.ruleset.damage_kinds)


def still_stands(rules: Rules, move: Move, was: Counters, now: Counters) -> bool:
    """Whether a move that made the changes `was` could have been made, if it made those `now`."""
    if move.mends and not moves_wounds(rules, now):
        return False
    if move.tests_remorse and "stains" not in now:
        return False
    spent = [slug for slug, step in move.steps.items() if move.is_cost and step < 0]
    return all(now.get(slug, 0) <= was.get(slug, 0) for slug in spent)


def mend(force: InForce, failures: int | None, in_combat: bool, source: Random) -> Move:
    """It costs one Rouse check, or one Vitae. `failures` were thrown by hand."""
    price = max(1 + force.given("mend").total("mending-checks"), 0)
    if force.rules.ruleset.fuel == "hunger":
        cost = harm.rouse_cost(force.rules, price, failures, in_combat, source)
    else:
        cost = {"vitae": -price}
    return Move(mends=True, mending_rates=harm.mending_rates(force), steps=cost, is_cost=True)


def feed(force: InForce, amount: int, resonance: str = "", killed: bool = False) -> Move:
    force = force.given("feed", "animal-blood") if resonance == "animal" else force.given("feed")
    amount = max(amount + force.total("feeding"), 0)
    return Move(feeds=amount, kills=killed, hunger_floor=harm.hunger_floor(force, killed))


def settle_tally(tally: int, lost: bool) -> Move:
    """However many Rouse checks were tallied, losing their throw costs one Hunger."""
    return Move(steps={"hunger": 1 if lost else 0, "tally": -tally}, is_cost=True)
