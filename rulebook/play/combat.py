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


def count_this_turn(now: Count, initiative: int, acts_on: int | None) -> int:
    """She acts once a turn, however her Initiative changes. `acts_on` was her count till now.

    Once it has been reached it stays. If she rises past the count before that, she acts at once.
    """
    if acts_on is None:
        return initiative
    return acts_on if acts_on >= now.count else min(initiative, now.count)


def acting_counts(fighters: Collection[tuple[int, bool]]) -> set[int]:
    """From each one's count, and whether they can act. With everybody down, turns still pass."""
    return {count for count, able in fighters if able} or {count for count, _able in fighters}


def first(counts: Collection[int]) -> Count:
    return Count(1, max(counts))


def after(now: Count, counts: Collection[int], next_turn: Collection[int]) -> Count:
    """The next count on which somebody acts. Those who tie share one."""
    lower = [count for count in counts if count < now.count]
    return Count(now.turn, max(lower)) if lower else Count(now.turn + 1, max(next_turn))


def before(now: Count, counts: Collection[int]) -> Count | None:
    if higher := [count for count in counts if count > now.count]:
        return Count(now.turn, min(higher))
    return Count(now.turn - 1, min(counts)) if now.turn > 1 else None


def as_seen(now: Count, counts: Collection[int]) -> Count:
    """The current count as shown to one who knows only these counts, so never a hidden one's."""
    return now if now.count in counts else before(now, counts) or first(counts)
