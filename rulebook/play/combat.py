"""Initiative counts, which run from high to low."""

from collections.abc import Collection
from dataclasses import dataclass
from random import Random

from rulebook.character import figures
from rulebook.character.sheet import Sheet
from rulebook.character.state import State
from rulebook.core.dice import size
from rulebook.rulesets.rules import Rules

LOWEST = -99
HIGHEST = 999


@dataclass(frozen=True)
class Count:
    turn: int
    count: int

    def has_reached(self, other: "Count") -> bool:
        return (self.turn, -self.count) >= (other.turn, -other.count)


def initiative(rules: Rules, sheet: Sheet, state: State, source: Random) -> int:
    die = source.randint(1, 10) if rules.ruleset.rolls_initiative else 0
    return size(figures.initiative(rules, sheet, state)) + die


def passed(before: Count, now: Count, count: int) -> Count | None:
    """Where a step from one count to the next has reached or passed this one, if it has."""
    due = (Count(turn, count) for turn in (before.turn, now.turn))
    return next((x for x in due if now.has_reached(x) and not before.has_reached(x)), None)


def acting_counts(fighters: Collection[tuple[int, bool]]) -> set[int]:
    """From each one's count, and whether they can act. With everybody down, turns still pass."""
    return {count for count, able in fighters if able} or {count for count, _able in fighters}


def first(counts: Collection[int]) -> Count:
    return Count(1, max(counts))


def after(now: Count, counts: Collection[int]) -> Count:
    """The next count on which somebody acts. Those who tie share one."""
    lower = [count for count in counts if count < now.count]
    return Count(now.turn, max(lower)) if lower else Count(now.turn + 1, max(counts))


def before(now: Count, counts: Collection[int]) -> Count | None:
    if higher := [count for count in counts if count > now.count]:
        return Count(now.turn, min(higher))
    return Count(now.turn - 1, min(counts)) if now.turn > 1 else None


def as_seen(now: Count, counts: Collection[int]) -> Count:
    """The current count as shown to one who knows only these counts, so never a hidden one's."""
    return now if now.count in counts else before(now, counts) or first(counts)
