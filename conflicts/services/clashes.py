from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.core.exceptions import PermissionDenied, ValidationError
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from characters.models import Character, Status
from chronicles.core.errors import Conflict
from chronicles.core.services import Overruling, enforce, reload_visible, service
from chronicles.core.shown import check_shown
from chronicles.models import Member, Permission, Role
from conflicts.models import Clash, Contestant, Deed, Effect, Scene
from conflicts.queries import lineup
from conflicts.queries.lineup import Side
from conflicts.queries.situation import has_left_play_since, scene_for
from conflicts.queries.wording import clash_lines
from conflicts.services import chance, verdicts
from conflicts.services.backdating import backdated
from conflicts.services.deeds import close, names, open_scene, record
from conflicts.services.moves import pay
from conflicts.services.noticing import open_clash
from rulebook.core.dice import Roll
from rulebook.play import clash as rule
from rulebook.play import throws
from rulebook.play.challenges import THROWS
from rulebook.play.durations import settle


class Result(NamedTuple):
    """What is brought from the table. With nothing, the server rolls or throws."""

    successes: Mapping[UUID, int] | None
    winner: Character | None
    throw: str | None  # of the first who is still in, against the next

    @property
    def given(self) -> list[str]:
        return [name for name, value in self._asdict().items() if value is not None]


def _waiting(member: Member, clash: Clash) -> Clash:
    clash = reload_visible(Clash.objects.visible_to(member), clash)
    if not clash.is_waiting:
        raise Conflict(_("This clash has been settled already."))
    return clash


def _reloaded(member: Member, side: Side, at: datetime | None) -> Side:
    effect = side.effect and reload_visible(Effect.objects.visible_to(member), side.effect)
    character = reload_visible(Character.objects.open_to(member), side.character)
    if has_left_play_since(character, at):
        character.status = Status.ACTIVE  # as she then was. It is not saved
    return replace(side, character=character, effect=effect)


def _described(contestants: Sequence[Contestant]) -> str:
    return names(f"{x.character} ({x.name})" for x in contestants)


@service(Permission.RUN_SCENES)
def call_clash(
    member: Member,
    sides: Sequence[Side],
    *,
    scene: Scene | None = None,
    wait: bool = False,
    successes: Mapping[UUID, int] | None = None,
    winner: Character | None = None,
    throw: str | None = None,
    override: str = "",
    at: datetime | None = None,
) -> Clash:
    """Settled at once, unless it is to wait for Willpower or for real dice.

    With no scene named, it is in the one that the contestants share.
    """
    result = Result(successes, winner, throw)
    if wait and result.given:
        message = _("A clash that waits has no result yet. Give this when you settle it.")
        raise ValidationError({result.given[0]: message})
    parties = [x.character for x in sides]
    with backdated(member, at, parties) as at:
        contestants = lineup.line_up(member.rules, [_reloaded(member, side, at) for side in sides])
        scene = open_scene(member, scene) if scene else scene_for(member, *parties, at=at)
        overruling = enforce(member, lineup.refusals(member.rules, contestants), override)
        verdicts.link_effects(contestants, at)
        text = _("Clash of Wills called: %(sides)s") % {"sides": _described(contestants)}
        deed = record(member, text, scene, overruling=overruling, at=at)
        clash = open_clash(deed, scene, contestants)
        return clash if wait else _settle(member, clash, result, overruling, deed)


@service(Permission.RUN_SCENES)
def settle_clash(
    member: Member,
    clash: Clash,
    successes: Mapping[UUID, int] | None = None,
    winner: Character | None = None,
    override: str = "",
    shown: str | None = None,
    throw: str | None = None,
) -> Clash:
    """Rolls, or takes from the table one round of successes, one throw, or a winner."""
    clash = _waiting(member, clash)
    check_shown(shown, clash_lines(list(clash.contestants.select_related("character"))))
    unrolled = list(clash.contestants.filter(throws=[], bouts=[]).select_related("character"))
    # Presence and awareness were checked when the Willpower was offered. It may have gone since.
    checked = {"not-present", "not-aware", *(() if clash.noticed else clash.began_by.overruled)}
    broken = [x for x in lineup.willpower_refusals(member.rules, unrolled) if x.code not in checked]
    result = Result(successes, winner, throw)
    return _settle(member, clash, result, enforce(member, broken, override))


def _roll(contestants: list[Contestant], successes: Mapping[UUID, int] | None) -> None:
    rolls = [x.rolls for x in contestants]
    tied = lineup.still_in(contestants)
    if successes is None:
        rolls = rule.roll_off(lineup.pools(contestants), chance.source, rolls)
    elif successes.keys() == {x.character_id for x in tied}:
        rolls = rule.with_round(
            rolls, {x.place: Roll(None, successes[x.character_id]) for x in tied}
        )
    else:
        message = _("Give successes for these and no others: %(names)s.")
        raise ValidationError({"successes": message % {"names": names(x.character for x in tied)}})
    for x, own in zip(contestants, rolls, strict=True):
        x.throws = own
    Contestant.objects.bulk_update(contestants, ["throws"])


def _throw(member: Member, contestants: list[Contestant], throw: str | None) -> None:
    """One throw that was made by hand, or else all that are left."""
    while len(standing := lineup.still_in(contestants)) > 1:
        pair = standing[:2]
        made = throw or chance.source.choice(THROWS)
        for x, bout in zip(pair, throws.bout(member.rules, made, *lineup.pools(pair)), strict=True):
            x.bouts = [*x.bouts, bout]
        if throw:
            break
    Contestant.objects.bulk_update(contestants, ["bouts"])


def _check_result(contestants: list[Contestant], result: Result) -> None:
    thrown = contestants[0].thrown
    if thrown and result.successes is not None:
        raise ValidationError({"successes": _("This clash is thrown by hand. Give the throw.")})
    if result.throw and not thrown:
        raise ValidationError({"throw": _("This clash is rolled. Give successes, or nothing.")})
    is_in_it = result.winner in [x.character for x in contestants]
    if result.winner and (result.successes or result.throw or not is_in_it):
        message = _("Name one of the contestants, and give no successes or throw.")
        raise ValidationError({"winner": message})


def _undecided_text(ahead: Sequence[Contestant]) -> str:
    if ahead[0].thrown:
        return _("Clash of Wills goes on: %(sides)s") % {"sides": _described(ahead)}
    return _("Clash of Wills tied: %(sides)s") % {"sides": _described(ahead)}


def _settle(
    member: Member,
    clash: Clash,
    result: Result,
    overruling: Overruling,
    deed: Deed | None = None,
) -> Clash:
    contestants = list(clash.contestants.select_related("character", "effect"))
    _check_result(contestants, result)
    winner = result.winner
    if not winner and contestants[0].thrown:
        _throw(member, contestants, result.throw)
    elif not winner:
        _roll(contestants, result.successes)
    ahead = [x for x in contestants if x.character == winner] or lineup.still_in(contestants)
    if len(ahead) > 1:
        at = deed.as_of if deed else None
        record(member, _undecided_text(ahead), clash.scene, Deed.Kind.NOTE, overruling, at)
        return clash

    losers = [x for x in contestants if x not in ahead]
    sides = {"winner": _described(ahead), "losers": _described(losers)}
    text = _("%(winner)s won a Clash of Wills against %(losers)s") % sides
    if deed:
        deed.text = deed.what = text
        deed.save(update_fields=["text", "what"])
    deed = deed or record(member, text, clash.scene, overruling=overruling)
    for x in contestants:
        pay(deed, x.character, {"willpower": -bool(x.willpower)})
    verdicts.apply(deed, ahead[0], losers)
    verdict = {"status": Clash.Status.DECIDED, "winner": ahead[0].character}
    close(deed, Clash.objects.filter(pk=clash.pk), None, **verdict)
    return Clash.objects.get(pk=clash.pk)


@service(Role.PLAYER)
def change_side(
    member: Member, /, clash: Clash, character: Character, override: str = "", **changes: Any
) -> Clash:
    """A storyteller sets `present`, `aware` and `duration`. A player answers about `willpower`."""
    clash = _waiting(member, clash)
    side = get_object_or_404(
        Contestant.objects.visible_to(member), clash=clash, character=character
    )
    if changes.keys() - {"willpower"} and not member.runs_scenes:
        raise PermissionDenied
    if side.bouts:
        raise Conflict(_("They have thrown already. A winner goes on with the same pool."))
    if side.throws:
        raise Conflict(_("The dice are cast. A tie is rolled again with the same pools."))
    if False in (changes.get("present"), changes.get("aware")):
        changes.setdefault("willpower", None)
    for field, value in changes.items():
        setattr(side, field, value)
    side.duration = settle(side.duration, side.character.sheet)
    lineup.check_pools([side])
    overruling = enforce(member, lineup.willpower_refusals(member.rules, [side]), override)
    if overruling.codes:
        text = _("%(name)s may spend Willpower in a clash") % {"name": side.character}
        record(member, text, clash.scene, Deed.Kind.NOTE, overruling)
    side.save()
    return clash


@service(Permission.RUN_SCENES)
def dismiss_clash(member: Member, clash: Clash) -> Clash:
    clash = _waiting(member, clash)
    sides = _described(list(clash.contestants.select_related("character")))
    deed = record(member, _("No clash after all: %(sides)s") % {"sides": sides}, clash.scene)
    verdicts.dismiss(deed, Clash.objects.filter(pk=clash.pk))
    return Clash.objects.get(pk=clash.pk)
