"""What a power would be set against, before it is used."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.models import Member
from conflicts.models import Aim, Scene
from conflicts.queries import situation
from conflicts.queries.parties import state_of
from rulebook.core.dice import Part
from rulebook.play import bodies, focus, rolls
from rulebook.play.challenges import THROWS, Pools, Result, thrown
from rulebook.play.pools import Pool
from rulebook.play.using import Choices, Target
from rulebook.rulesets.catalogue import Power

Throws = dict[str, Result | None]  # what each would come to


@dataclass(frozen=True)
class TargetOption:
    """Somebody whom the power might be aimed at."""

    character: Character
    why_not: str
    mortal: bool
    defence: list[Part]
    throws: Throws


@dataclass(frozen=True)
class Aiming:
    member: Member
    user: Character
    power: Power
    choices: Choices

    @cached_property
    def own(self) -> Pool:
        rules = self.member.rules
        user = self.user
        state = state_of(rules, user)
        return rolls.own_pool(rules, user.sheet, state, self.power, self.choices)

    def _against(self, target: Target | None) -> tuple[list[Part], Throws]:
        """For staff alone."""
        rules = self.member.rules
        power = self.power
        choices = self.choices
        if not self.member.runs_scenes:
            return [], {}
        if not rolls.is_thrown(rules, power):
            return rolls.defence(
                rules, target, power, choices.target_modifier
            ) if target else [], {}
        other = rolls.opposing_pool(rules, self.user.sheet, power, target, choices)
        return other.parts, {x: thrown(rules, Pools(self.own, other), x) for x in THROWS}

    def _why_not(self, character: Character, target: Target) -> str:
        if not character.is_active:
            return str(character.get_status_display())
        if not target.there:
            return _("Hidden from %(user)s") % {"user": self.user}
        if focus.needs_focus(self.power) and not target.attending:
            return _("Not attending to %(user)s") % {"user": self.user}
        return ""

    def options(self, scene: Scene | None, offered: Iterable[Character]) -> list[TargetOption]:
        member = self.member
        others = [x for x in offered if x != self.user]
        targets = situation.targets_of(member, self.user, [Aim(target=x) for x in others], scene)
        return [
            TargetOption(
                character,
                self._why_not(character, target),
                member.runs_scenes and bodies.counts_as_mortal(member.rules, target.sheet),
                *self._against(target),
            )
            for character, target in zip(others, targets, strict=True)
        ]

    def figures(self) -> dict[str, Any]:
        rules = self.member.rules
        power = self.power
        remarks = (rolls.listed_pools(rules, power).remark, rules.tables.results.get(power.slug))
        return {
            "pool": self.own.parts,
            "is_thrown": rolls.is_thrown(rules, power),
            "alone": self._against(None),
            "reminders": [*filter(None, remarks), *self.own.reminders],
        }
