"""Applying outcomes. All that they change belongs to one deed, so one Undo takes it all back."""

from collections.abc import Iterable
from typing import cast
from uuid import UUID

from django.utils import timezone
from django.utils.translation import get_language, override
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.services import Overruling
from conflicts.models import Deed, Effect
from conflicts.models.effects import EndReason
from conflicts.queries import situation
from conflicts.services import chance, ending
from conflicts.services.beginning import begin_effect
from conflicts.services.deeds import begin_condition, close
from conflicts.services.moves import add_to_line, move_trackers
from conflicts.services.trackers import change_humanity
from rulebook.character.in_force import InForce
from rulebook.play import consequences as rule
from rulebook.play import durations, harm
from rulebook.play.consequences import Due, Given
from rulebook.play.moves import Move
from rulebook.rulesets import sentences


def _timer(deed: Deed, character: Character, given: Given, duration: str) -> Effect:
    """A Condition with a duration of its own is an effect of its own, from nobody."""
    now = deed.as_of or timezone.now()
    return begin_effect(
        deed,
        (),
        situation.timing(deed.by, character, deed.scene, now),
        power=given.condition,
        name=sentences.condition(deed.by.rules, given.condition),
        user=character,
        target=character,
        imposed=True,
        revealed=not given.unnoticed,
        duration=durations.settle(duration, character.sheet),
        scene=deed.scene,
        began_at=now,
        modifiers=[],
        outcomes=[{"condition": given.condition}],
    )


def give(deed: Deed, character: Character, given: Given) -> None:
    effect = None if given.duration else cast(UUID | None, given.source.effect)
    duration = given.duration or durations.OPEN_ENDED
    if durations.lingers(duration) and duration != durations.OPEN_ENDED:
        effect = _timer(deed, character, given, duration).pk
    elif given.unnoticed and not effect:  # only an effect can be kept from her
        effect = _timer(deed, character, given, durations.OPEN_ENDED).pk
    # One that she has already begins again, so that undoing its first cause leaves this one.
    held = character.conditions.begun_by(deed.as_of).filter(slug=given.condition, effect=effect)
    close(deed, held.exclude(began_by=deed))
    begin_condition(deed, character, given.condition, imposed=True, effect_id=effect)


def _rouse(deed: Deed, character: Character, force: InForce, checks: int) -> None:
    fighting = situation.is_fighting(character)
    cost = harm.rouse_cost(force.rules, checks, None, fighting, chance.source)
    move_trackers(deed, {character: Move(steps=cost)})
    add_to_line(deed, character, [sentences.rouse_result(checks, cost)])
    # One Rouse check that a Rouse check causes would never end.
    following = [due for due in force.outcomes("rouse") if not due[1].rouse_checks]
    befall(deed, character, force, following)


def _language_of(character: Character) -> str:
    user = character.player.user if character.player else None
    return user.message_language if user else get_language()


def befall(
    deed: Deed, character: Character, force: InForce, due: Iterable[Due], kind_taken: str = ""
) -> list[str]:
    """`force` is what truly bears on her. It says what she may be told has happened."""
    if not character.is_active:
        return []
    due = list(due)
    found = rule.of_outcomes(force, due, kind_taken)
    for move in found.moves:
        move_trackers(deed, {character: move})
    if found.lifts:
        lifted = character.conditions.current(deed.as_of).filter(slug__in=found.lifts)
        close(deed, lifted)
    for given in found.gives:
        give(deed, character, given)
    if found.humanity:
        change_humanity(deed, character, found.humanity, _("By a power"), Overruling())
    if found.spent:
        spent = Effect.objects.filter(pk__in=[x.effect for x in found.spent])
        ending.end(deed, spent, EndReason.SPENT)
    add_to_line(deed, character, found.other_lines)
    if found.rouse_checks:
        _rouse(deed, character, force, found.rouse_checks)
    if not found.lines_for_her:
        return []
    with override(_language_of(character)):  # the doer's own might give away who it was
        return rule.of_outcomes(force, due, kind_taken).lines_for_her


def follow(deed: Deed, character: Character, force: InForce, moment: str) -> list[str]:
    """Whatever of hers waits for a Rouse check, a meal or a turn."""
    return befall(deed, character, force, force.outcomes(moment))
