"""One use of a power, as one member may be told of it."""

from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.models import Member
from conflicts.models import Activation
from conflicts.queries.sight import known
from rulebook.core.dice import Part, Roll
from rulebook.core.words import title


@dataclass(frozen=True)
class TargetReport:
    target: Character | None
    relents: bool
    succeeded: bool | None
    parts: list[Part]
    roll: Roll | None


@dataclass(frozen=True)
class ActivationReport:
    member: Member
    use: Activation

    @property
    def is_users(self) -> bool:
        return self.use.character.is_open_to(self.member)

    @property
    def user(self) -> Character | None:
        unseen = self.use.anonymous and not self.is_users
        return None if unseen else known(self.member, self.use.character)

    @property
    def parts(self) -> list[Part]:
        if self.member.is_storyteller:
            return self.use.parts
        return [Part(*term) for term in self.use.terms] if self.is_users else []

    @property
    def roll(self) -> Roll | None:
        # To count the dice of a resisted roll is to read the victim's sheet.
        shown = self.member.is_storyteller or (self.is_users and not self.use.resistance)
        return next(iter(self.use.rolls), None) if shown else None

    @property
    def paid(self) -> dict[str, int]:
        return dict(self.use.paid) if self.is_users else {}

    @property
    def verdict(self) -> str:
        if self.use.status == Activation.Status.DONE:
            return _("It worked") if self.use.succeeded else _("It failed")
        return {
            "pending": _("Waiting for a ruling"),
            "declined": _("Not allowed"),
            "withdrawn": _("Withdrawn"),
            "undone": _("Undone"),
        }[self.use.status]

    @property
    def summary(self) -> str:
        costs = "".join(f" {title(tracker)} {change:+d}." for tracker, change in self.paid.items())
        return f"{self.use.name}: {self.verdict}.{costs}"

    @property
    def targets(self) -> str:
        return ", ".join(str(aim.target or _("somebody")) for aim in self.aims)

    @cached_property
    def aims(self) -> list[TargetReport]:
        staff = self.member.is_storyteller
        return [
            TargetReport(
                known(self.member, aim.target),
                aim.relents,
                aim.succeeded,
                aim.parts if staff else [],
                next(iter(aim.rolls), None) if staff else None,
            )
            for aim in self.use.aims.all()
            if self.is_users or aim.target.is_played_by(self.member)
        ]
