"""What a deed asks of a character's trackers, and what comes of it.

A tracker has limits, so the same move changes it by more or less as it stands. The log keeps the
move, and an undo makes the later ones again.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from rulebook.character import trackers
from rulebook.character.sheet import Sheet
from rulebook.character.wounds import Wounds
from rulebook.play import harm
from rulebook.rulesets.catalogue import Value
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


@dataclass(frozen=True)
class Outcome:
    stored: dict[str, int]
    changes: dict[str, int]  # how far each counter really went
    collapse: str  # the Condition that the wounds bring, if any


def _wounds_after(rules: Rules, sheet: Sheet, before: Wounds, move: Move) -> Wounds:
    if move.damage:
        return before.hurt(move.damage, move.damage_kind, rules.ruleset.wounds_worsen)
    return before.with_left(move.levels.get("health", before.left) + move.steps.get("health", 0))


def _steps(rules: Rules, sheet: Sheet, now: Counters, move: Move) -> Counter[str]:
    wounds = trackers.wounds(rules, sheet, now)
    steps = Counter(move.steps)
    steps.update({slug: level - now[slug] for slug, level in move.levels.items() if slug in now})
    steps.update(_wounds_after(rules, sheet, wounds, move).damage)
    steps.subtract(wounds.damage)
    if move.mends:
        steps.subtract(harm.mending(rules, sheet, wounds))
    if move.feeds:
        steps.update(harm.feeding(rules, sheet, now, move.feeds, move.kills))
    if move.tests_remorse:
        steps["stains"] -= now.get("stains", 0)
    return steps


def make(rules: Rules, sheet: Sheet, stored: Counters, move: Move) -> Outcome:
    before = trackers.counters(rules, sheet, stored)
    moved = trackers.moved(rules, sheet, stored, _steps(rules, sheet, before, move))
    after = trackers.counters(rules, sheet, moved)
    changes = {slug: after[slug] - level for slug, level in before.items() if after[slug] != level}
    overflowed = move.damage > trackers.wounds(rules, sheet, stored).left
    collapse = ""
    if overflowed or any(changes.get(kind, 0) > 0 for kind in rules.ruleset.damage_kinds):
        collapse = harm.collapse(rules, sheet, trackers.wounds(rules, sheet, moved), overflowed)
    return Outcome(moved, changes, collapse)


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


def mend(rules: Rules, failures: int | None, in_combat: bool, source: Random) -> Move:
    """It costs one Rouse check, or one Vitae. `failures` were thrown by hand."""
    if rules.ruleset.fuel == "hunger":
        cost = harm.rouse_cost(rules, 1, failures, in_combat, source)
    else:
        cost = {"vitae": -1}
    return Move(mends=True, steps=cost, is_cost=True)


def settle_tally(tally: int, lost: bool) -> Move:
    """However many Rouse checks were tallied, losing their throw costs one Hunger."""
    return Move(steps={"hunger": 1 if lost else 0, "tally": -tally}, is_cost=True)
