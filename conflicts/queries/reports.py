"""One use of a power, or one challenge, as one member may be told of it."""

from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.models import Member
from conflicts.models import Activation, Challenge
from conflicts.queries.sight import known
from conflicts.queries.ticks import labels
from conflicts.queries.wording import result_text
from rulebook.core.dice import Part, Roll
from rulebook.core.names import name_of
from rulebook.play import harm
from rulebook.play.challenges import as_resistance, costs_humanity
from rulebook.play.results import Result


def _rolls(member: Member, rolled: Activation | Challenge) -> list[Roll]:
    if member.runs_scenes or "throws" not in rolled.as_known:
        return rolled.rolls
    return [Roll(*throw) for throw in rolled.as_known["throws"]]


@dataclass(frozen=True)
class TargetReport:
    target: Character | None
    relents: bool
    agrees: bool | None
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
        if self.member.runs_scenes:
            return self.use.parts
        terms = self.use.as_known.get("terms", self.use.terms)
        return [Part(*term) for term in terms] if self.is_users else []

    @property
    def roll(self) -> Roll | None:
        # To count the dice of a resisted roll is to read the victim's sheet.
        shown = self.member.runs_scenes or (self.is_users and not self.use.resistance)
        return next(iter(_rolls(self.member, self.use)), None) if shown else None

    @property
    def difficulty(self) -> int | None:
        return self.use.difficulty if self.member.runs_scenes else None

    @property
    def paid(self) -> dict[str, int]:
        return dict(self.use.paid) if self.is_users else {}

    @property
    def words(self) -> str:
        """A target knows them once the power has worked on her."""
        known = self.is_users or (self.use.status == Activation.Status.DONE and self._took_hold)
        return str(self.use.choices.get("words", "")) if known else ""

    @property
    def _took_hold(self) -> bool:
        return any(aim.succeeded for aim in self.aims)

    @property
    def changes(self) -> list[tuple[Character, list[str]]]:
        """What befell each of those whose sheets the member may read."""
        if self.use.belief:
            return []
        found = [(self.use.character, self.use.changes)]
        found += [(aim.target, aim.changes) for aim in self.use.aims.all()]
        return [(who, lines) for who, lines in found if lines and who.is_open_to(self.member)]

    @property
    def verdict(self) -> str:
        if self.use.belief:
            return ""
        if self.use.status == Activation.Status.DONE:
            if self.use.succeeded and not self.is_users and not self._took_hold:
                return _("It failed on you")
            return _("It worked") if self.use.succeeded else _("It failed")
        return {
            "pending": _("Waiting for a ruling"),
            "declined": _("Not allowed"),
            "withdrawn": _("Withdrawn"),
            "undone": _("Undone"),
        }[self.use.status]

    @property
    def ticks(self) -> list[str]:
        """What was ticked, in words."""
        return labels(self.member.rules, self.use.character, self.use.choices.get("ticks", ()))

    @property
    def awaits_targets(self) -> bool:
        """Whether an open request still lacks an answer, of those that the member knows of."""
        if not self.use.openly or any(aim.agrees is False for aim in self.aims):
            return False
        return any(aim.agrees is None and not aim.relents for aim in self.aims)

    @property
    def summary(self) -> str:
        costs = "".join(
            f" {name_of(tracker)} {change:+d}." for tracker, change in self.paid.items()
        )
        changes = "".join(f" {who}: {', '.join(lines)}." for who, lines in self.changes)
        return f"{self.use.name}: {self.verdict}.{changes}{costs}"

    @property
    def targets(self) -> str:
        return ", ".join(str(aim.target or _("somebody")) for aim in self.aims)

    @cached_property
    def aims(self) -> list[TargetReport]:
        if self.use.belief:
            return []
        staff = self.member.runs_scenes
        return [
            TargetReport(
                known(self.member, aim.target),
                aim.relents,
                aim.agrees,
                aim.succeeded,
                aim.parts if staff else [],
                next(iter(aim.rolls), None) if staff else None,
            )
            for aim in self.use.aims.all()
            if self.is_users or aim.target.is_played_by(self.member)
        ]


@dataclass(frozen=True)
class ChallengeReport:
    """A player is told her own pool, whether it worked, and the damage that she took."""

    member: Member
    challenge: Challenge

    @property
    def is_starters(self) -> bool:
        return self.challenge.character.is_open_to(self.member)

    @property
    def is_targets(self) -> bool:
        target = self.challenge.target
        return bool(target and target.is_open_to(self.member))

    @property
    def character(self) -> Character | None:
        unseen = self.challenge.anonymous and not self.is_starters
        return None if unseen else known(self.member, self.challenge.character)

    @property
    def target(self) -> Character | None:
        return self.challenge.target and known(self.member, self.challenge.target)

    @property
    def own(self) -> Character | None:
        """Whose pool `parts` is."""
        return self.character if self.is_starters else self.target

    @property
    def opposing(self) -> list[Part]:
        return [Part(*x) for x in self.challenge.opposing] if self.member.runs_scenes else []

    @property
    def parts(self) -> list[Part]:
        challenge = self.challenge
        if not self.is_starters:
            return [Part(*term) for term in challenge.as_known.get("opposing", challenge.opposing)]
        if not self.member.runs_scenes:
            return [Part(*term) for term in challenge.as_known.get("terms", challenge.terms)]
        resisted = self.member.rules.ruleset.rolls_dice and challenge.damage_kind
        return challenge.parts + as_resistance(
            self.opposing if resisted and not challenge.dodged else []
        )

    @property
    def rolls(self) -> list[Roll]:
        # To count the dice of an attack is to read the target's Defence.
        shown = self.member.runs_scenes or not self.challenge.target_id
        return _rolls(self.member, self.challenge) if shown else []

    @property
    def ticks(self) -> list[str]:
        return labels(self.member.rules, self.challenge.character, self.challenge.tried.ticks)

    @property
    def critical(self) -> bool | None:
        """It compares the pools, so it is the storytellers' to know."""
        shown = self.member.runs_scenes or bool(self.rolls)
        return self.challenge.critical if shown else None

    @property
    def damage(self) -> int | None:
        return self.challenge.damage if self.member.runs_scenes or self.is_targets else None

    @property
    def wounds(self) -> dict[str, int]:
        if not self.damage:
            return {}
        kind = self.challenge.damage_kind
        return harm.by_kind(self.member.rules, kind, self.damage, self.challenge.lighter_damage)

    @property
    def changes(self) -> list[tuple[Character, list[str]]]:
        """What befell each side besides the blow, if the member may read her sheet."""
        challenge = self.challenge
        found = (
            (challenge.character, challenge.changes),
            (challenge.target, challenge.target_changes),
        )
        return [(who, x) for who, x in found if x and who and who.is_open_to(self.member)]

    @property
    def verdict(self) -> str:
        challenge = self.challenge
        if challenge.is_pending:
            return _("Waiting for an answer")
        if challenge.status != Challenge.Status.DONE:
            ended = {"undone": _("Undone"), "declined": _("Not agreed")}
            return ended.get(challenge.status, _("Withdrawn"))
        if challenge.tried.against and not self.member.runs_scenes:
            won = bool(challenge.succeeded) == self.is_starters
            return _("You won") if won else _("You lost")
        result = Result(bool(challenge.succeeded), bool(self.critical), self.wounds)
        text = result_text(self.member.rules, result, challenge.damage_kind)
        if costs_humanity(challenge.tried, result.succeeded):
            return _("%s, 1 Humanity lost") % text
        harmless = challenge.succeeded and challenge.damage_kind and self.damage == 0
        return _("%s, no damage") % text if harmless else text
