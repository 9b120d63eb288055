"""Initiative counts, which run from high to low."""

from collections.abc import Collection
from dataclasses import dataclass
from random import Random

from rulebook.character.sheet import Sheet
from rulebook.character.trackers import derive
from rulebook.rulesets.rules import Rules

LOWEST = -99
HIGHEST = 999


@dataclass(frozen=True)
class Count:
    turn: int
    count: int

    def has_reached(self, other: "Count") -> bool:
        return (self.turn, -self.count) >= (other.turn, -other.count)


def initiative(rules: Rules, sheet: Sheet, source: Random) -> int:
    die = source.randint(1, 10) if rules.ruleset.rolls_initiative else 0
    return derive(rules.ruleset.initiative, sheet) + die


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
