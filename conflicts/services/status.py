"""Retiring, dying and coming back. A character is in play if, and only if, her status says so."""

from datetime import date, datetime

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from characters.models import Character, Status
from characters.models.character import EVER_IN_PLAY
from characters.services import deaths
from chronicles.core.errors import Conflict
from chronicles.core.services import log, reload_visible, service
from chronicles.core.shown import check_shown
from chronicles.models import Member, Role
from chronicles.models.watched import note_keys
from conflicts.models import Activation, Aim, Attention, Clash, Condition, Deed, StatusChange
from conflicts.queries.narrating import narrator_may_kill
from conflicts.queries.situation import scene_for
from conflicts.services import ending, verdicts
from conflicts.services.deeds import close, record
from disciplines.services.returning import Ended, end_downtime, pending_downtime, restore_downtime
from rulebook.play.bodies import DEAD
from rulebook.play.durations import Events


@service(Role.PLAYER)
def set_status(
    member: Member,
    character: Character,
    status: str,
    shown: str | None = None,
    died_on: date | None = None,
    cause_of_death: str | None = None,
) -> Character:
    """Retire, kill or bring back. A player may retire their own. The history stays.

    For one who is dead already, it confirms the death, and corrects its date and cause.
    """
    character = reload_visible(Character.objects.open_to(member), character)
    if member.narration:
        raise PermissionDenied
    if status != character.status:
        check_shown(shown, character.status_shown)
    if not (character.is_active and status == Status.RETIRED):
        member.require(Role.STORYTELLER)
    record_status(member, character, status)
    if character.is_dead:
        deaths.describe_death(member, character, died_on, cause_of_death)
    elif died_on or cause_of_death:
        raise ValidationError(
            {"died_on": _("Only a dead character has a date and cause of death.")}
        )
    return character


def check_narrator_may(member: Member, character: Character) -> None:
    """She decides whether a passer-by lives or dies, and nobody else."""
    if member.narration and not narrator_may_kill(character):
        message = _("Whether %(name)s lives is not a narrator’s to decide. Ask a storyteller.")
        raise PermissionDenied(message % {"name": character})


def record_status(
    member: Member,
    character: Character,
    status: str,
    again: bool = False,
    at: datetime | None = None,
) -> None:
    """As a line in the night's log. The caller has checked who may. `again` is the same death."""
    check_narrator_may(member, character)
    if character.status not in EVER_IN_PLAY or status not in EVER_IN_PLAY:
        raise Conflict(_("Only a character who has come into play can retire, die or return."))
    if status != character.status:
        texts = {
            Status.ACTIVE: _("%(name)s is back in play"),
            Status.RETIRED: _("%(name)s retired"),
            Status.DEAD: _("%(name)s died"),
        }
        if status == Status.DEAD and not again:
            deaths.note_death(member, character, at)
        text = texts[Status(status)] % {"name": character}
        deed = record(member, text, scene_for(member, character, at=at), at=at)
        change_status(deed, character, status)
    if member.is_storyteller:  # a death that staff have confirmed is no longer the player's to lift
        Condition.objects.current().filter(character=character, slug=DEAD).update(imposed=True)
        if character.is_dead:
            deaths.confirm_death(member, character)


def change_status(deed: Deed, character: Character, status: str) -> StatusChange:
    """She keeps her place in a scene and its order, so that a slip costs nothing to undo."""
    owned = {"chronicle_id": deed.chronicle_id, "character": character}
    change = StatusChange(**owned, deed=deed, before=character.status, after=status)
    if status != Status.ACTIVE:  # first: `running` hides the forms of those out of play
        ending.end_due(deed, character.effects.running(), Events(conditions=[DEAD]))
    _store(deed.by, character, status)
    # The Condition shows the death to those who read Conditions. Nothing is decided by it.
    dead = Condition.objects.current().filter(character=character, slug=DEAD)
    if status != Status.DEAD:
        close(deed, dead)
    elif not dead.exists():
        Condition.objects.create(**owned, created_at=deed.created_at, began_by=deed, slug=DEAD)
    if status != Status.ACTIVE:
        change.ended_downtime = leave_play(deed, character)
    change.save()
    return change


def _store(member: Member, character: Character, status: str) -> None:
    if character.is_dead and status != Status.DEAD:
        deaths.undo_death(member, character)
    character.status = status
    character.save(update_fields=["status"])
    if character.is_active:  # no panel still watches the requests that come back with her
        note_keys(character.chronicle_id, [character.chronicle_id])
    log(member, _("marked %(name)s as %(status)s"), name=character, status=status)


def _requests(character: Character) -> QuerySet[Activation]:
    """Hers, and those that are aimed at nobody else in play."""
    asked = Activation.objects.filter(chronicle=character.chronicle_id).pending()
    aims = Aim.objects.filter(activation=OuterRef("pk"))
    others = aims.filter(target__status=Status.ACTIVE).exclude(target=character)
    at_her_alone = Exists(aims.filter(target=character)) & ~Exists(others)
    return asked.filter(Q(character=character) | at_her_alone)


def _clashes(character: Character) -> QuerySet[Clash]:
    return Clash.objects.waiting().filter(contestants__character=character)


def _attention(character: Character) -> QuerySet[Attention]:
    return Attention.objects.current().filter(Q(character=character) | Q(on=character))


def leave_play(deed: Deed, character: Character) -> Ended:
    """Powers that she has used run their course. All that still waits on her ends."""
    ended = end_downtime(deed.by, character)
    _requests(character).update(status=Activation.Status.WITHDRAWN, dropped_by=deed)
    verdicts.dismiss(deed, _clashes(character))
    close(deed, _attention(character))
    return ended


def _has_anything_to_end(character: Character) -> bool:
    tonight = (_requests(character), _clashes(character), _attention(character))
    found = (*tonight, character.effects.running(), *pending_downtime(character))
    return any(x.exists() for x in found)


def undo_change(member: Member, change: StatusChange) -> None:
    """For `undo`, which brings back whatever else the deed ended."""
    if change.after == Status.ACTIVE and _has_anything_to_end(change.character):
        # What she has begun since ends too, so this needs a line that can be undone.
        record_status(member, change.character, change.before, again=True)
    else:
        _store(member, change.character, change.before)
        restore_downtime(change.ended_downtime)
        if change.unlisted:
            change.character.listed = True
            change.character.save(update_fields=["listed"])
        if change.character.is_dead:  # she had been retired or brought back from among the dead
            deaths.confirm_death(member, change.character)
