"""What a power would be set against, before it is used."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.models import Member
from conflicts.models import Aim, Scene
from conflicts.queries import situation
from conflicts.queries.parties import party
from conflicts.queries.snapshot import Snapshot
from conflicts.queries.states import sees_as_a_player, state_in
from rulebook.character.in_force import Tick
from rulebook.character.state import Source
from rulebook.play import bodies, consequences, focus, rolls, workings
from rulebook.play.challenges import THROWS, Party
from rulebook.play.pools import Pool
from rulebook.play.results import Result, thrown
from rulebook.play.using import Choices, Target
from rulebook.rulesets import sentences
from rulebook.rulesets.catalogue import Power

Throws = dict[str, Result | None]  # what each would come to


@dataclass(frozen=True)
class TargetOption:
    """Somebody whom the power might be aimed at."""

    character: Character
    why_not: str
    mortal: bool
    target: Target  # as the rules see her, secrets and all


@dataclass(frozen=True)
class Aiming:
    snapshot: Snapshot  # with its user, and whomever she may aim at
    member: Member
    user: Character
    power: Power
    choices: Choices

    @cached_property
    def _user(self) -> Party:
        """As the member may know her."""
        known = sees_as_a_player(self.member)
        return party(self.user, state_in(self.snapshot, self.member.rules, self.user, known))

    def own(self, targets: Sequence[Target] = ()) -> Pool:
        """Only staff get what goes by the target."""
        target = targets[0] if len(targets) == 1 and self.member.runs_scenes else None
        user = self._user
        rules = self.member.rules
        return rolls.own_pool(rules, user.sheet, user.state, self.power, self.choices, target)

    def against(self, target: Target | None) -> tuple[Pool, Throws]:
        """For staff alone."""
        rules = self.member.rules
        if not self.member.runs_scenes:
            return Pool(), {}
        both = rolls.pools(rules, self._user, self.power, target, self.choices)
        throws = THROWS if rolls.is_thrown(rules, self.power) else ()
        return both.opposing, {x: thrown(rules, both, x) for x in throws}

    def ticks(self, targets: Sequence[Target], on_herself: bool) -> list[Tick]:
        rules = self.member.rules
        if self.member.runs_scenes:
            return workings.ticks(rules, self._user, self.power, targets, on_herself)
        return workings.users_ticks(rules, self._user, self.power, bool(targets or on_herself))

    def if_won(self, targets: Sequence[Target], on_herself: bool) -> list[str]:
        """What a success does. A player gets the power's own entry, which is nobody's secret."""
        rules = self.member.rules
        power = self.power
        if not self.member.runs_scenes:
            return sentences.of_entry(rules, power)
        won = self.choices
        if rolls.is_thrown(rules, power):
            won = replace(won, throw="win", succeeded=None)
        else:
            won = replace(won, succeeded=True)
        by_the_dice = [x for x in power.outcomes if "successes" in (x.dots, x.heal_dots)]
        known_now = tuple(x for x in power.outcomes if x not in by_the_dice)
        power = power.model_copy(update={"outcomes": known_now})
        user = self._user
        result = rolls.attempt(rules, user.sheet, power, targets, won, Random(0), user.state)
        shares = workings.shares(rules, user, power, targets, won, result, on_herself)
        source = Source(power.slug, power.name)
        lines = [sentences.outcome(rules, x) for x in by_the_dice]
        for name, share in zip([*(x.name for x in targets), user.name], shares, strict=False):
            sides = ((user.name, share.user, share.on_user), (name, share.target, share.on_target))
            for who, force, outcomes in sides:
                if force and outcomes:
                    found = consequences.of_outcomes(force, [(source, x) for x in outcomes])
                    lines += [f"{who}: {', '.join(found.lines)}"] if found.lines else []
            lines += [sentences.modifier(rules, x) for x in share.working.modifiers]
            lines += [
                sentences.outcome(rules, x) for x in share.working.outcomes if x.at != "works"
            ]
        return list(dict.fromkeys(lines))

    def _why_not(self, character: Character, target: Target) -> str:
        if not character.is_active:
            return str(character.get_status_display())
        if not target.there:
            return _("Hidden from %(user)s") % {"user": self.user}
        if focus.needs_focus(self.power) and not target.attending:
            return _("Not paying attention to %(user)s") % {"user": self.user}
        return ""

    def options(self, scene: Scene | None, offered: Iterable[Character]) -> list[TargetOption]:
        member = self.member
        others = [x for x in offered if x != self.user]
        aims = [Aim(target=x) for x in others]
        targets = situation.targets_of(self.snapshot, member, self.user, aims, scene)
        return [
            TargetOption(
                character,
                self._why_not(character, target),
                member.runs_scenes and bodies.counts_as_mortal(member.rules, target.sheet),
                target,
            )
            for character, target in zip(others, targets, strict=True)
        ]
