"""One character's sheet and journal, as the audit reads them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, tzinfo
from functools import cached_property
from typing import Any, NamedTuple

from rulebook.character.history import AWARD, PURCHASE
from rulebook.character.sheet import Changes, Sheet
from rulebook.learning.prices import Terms


class Line(NamedTuple):
    """A journal entry."""

    number: int
    kind: str
    xp: int
    changes: Changes
    reason: str
    facts: dict[str, Any]
    terms: Terms | None  # as the facts give them
    overruled: list[str]
    override: str
    at: datetime
    who: str | None  # not looked up for an award or a purchase that overrules nothing
    own: bool | None  # made by whoever played the character then, or does now
    reverses: int | None  # a number


def is_history(line: Line) -> bool:
    """Imported or starting XP, which no storyteller here awarded or approved."""
    return "opening" in line.facts


class Evidence(NamedTuple):
    """From the request behind a purchase."""

    trait: str
    power: str
    terms: Terms | None
    resonance: str
    in_period: bool
    drank: bool | None
    drink_of: str | None
    taught: bool
    waived: bool | None  # a rule about the donor or the teacher


@dataclass(frozen=True)
class Books:
    sheet: Sheet
    lines: Sequence[Line]
    evidence: Mapping[int, Evidence] = field(default_factory=dict)  # by entry number
    names: Mapping[str, str] = field(default_factory=dict)  # of her freely named traits
    is_unapproved: bool = False
    provisional: bool = False
    zone: tzinfo = UTC

    @cached_property
    def reversed(self) -> set[int]:
        """The numbers of the entries that have been taken back."""
        return {line.reverses for line in self.lines if line.reverses}

    def _standing(self, kind: str) -> list[Line]:
        of_kind = (line for line in self.lines if line.kind == kind)
        return [x for x in of_kind if not x.reverses and x.number not in self.reversed]

    @cached_property
    def purchases(self) -> list[Line]:
        return self._standing(PURCHASE)

    @cached_property
    def awards(self) -> list[Line]:
        return [line for line in self._standing(AWARD) if not is_history(line)]

    def day(self, line: Line) -> date:
        return line.at.astimezone(self.zone).date()
