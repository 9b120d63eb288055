"""What an import would do. A preview shows this, and the import then carries it out."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db import models
from django.utils.translation import gettext_lazy

from characters.models import Character
from characters.queries.layout import Layout, in_lines, lay_out
from characters.queries.ledger import Balance
from chronicles.models import Member
from exchange.queries import history
from exchange.reading.values import ImportedBoon, ImportedCharacter, Line, Reading
from rulebook.character.sheet import Sheet
from rulebook.rulesets.rules import Rules


class Verdict(models.TextChoices):
    NEW = "new", gettext_lazy("New")
    KEPT = "kept", gettext_lazy("Already here")
    REPLACED = "replaced", gettext_lazy("Replaced")
    LOGGED = "logged", gettext_lazy("Gains entries")


@dataclass
class Step:
    character: Character  # unsaved, if new
    verdict: Verdict
    incoming: ImportedCharacter | None = None
    old: list[Line] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)  # to be written
    texts: dict[str, Any] = field(default_factory=dict)  # the fields in words that change

    @property
    def sheet(self) -> Sheet:
        """As it will be."""
        replaced = self.verdict == Verdict.REPLACED
        return self.incoming.sheet if self.incoming and replaced else self.character.sheet

    def laid_out(self, rules: Rules) -> tuple[Layout, list[str]]:
        """As it will be."""
        character = copy(self.character)
        for name, text in self.texts.items():
            setattr(character, name, text)
        layout = lay_out(rules, character, self.sheet)
        return layout, in_lines(layout)

    @property
    def shown_lines(self) -> list[Line]:
        """As the ledger will show them: without those that only take an earlier total back."""
        return [line for line in self.lines if not (line.forward and line.reverses)]

    @property
    def balance(self) -> Balance:
        return history.total([*self.old, *self.lines])


Steps = Mapping[str, list[Step]]  # by folded name


@dataclass(frozen=True)
class PlannedBond:
    drinker: Step
    donor: Step
    drinks: int  # more than there are here
    secret: bool


@dataclass(frozen=True)
class PlannedBoon:
    creditor: Step
    debtor: Step
    read: ImportedBoon


@dataclass
class Plan:
    reading: Reading
    steps: list[Step] = field(default_factory=list)
    asks_about_log: bool = False
    may_replace: bool = False
    may_be_unclaimed: bool = False
    new_players: list[Member] = field(default_factory=list)  # unsaved
    groups: dict[tuple[str, str], list[Step]] = field(default_factory=dict)  # who joins which
    boons: dict[str, PlannedBoon] = field(default_factory=dict)  # by fingerprint
    bonds: list[PlannedBond] = field(default_factory=list)
    standings: list[Step] = field(default_factory=list)  # whose status and titles are set
    addresses: dict[UUID, str] = field(default_factory=dict)  # by unclaimed character
    restored_entries: int = 0  # of a whole chronicle

    @property
    def new_characters(self) -> int:
        return sum(step.verdict == Verdict.NEW for step in self.steps)

    @property
    def new_entries(self) -> int:
        return self.restored_entries + sum(
            bool(x.xp) for step in self.steps for x in step.shown_lines
        )
