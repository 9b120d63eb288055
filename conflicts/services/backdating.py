"""A deed that is told late takes its place in the night, before those that came after it."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.errors import Refused
from chronicles.core.moments import earlier
from chronicles.models import Member
from conflicts.models import Deed, TrackerMove
from conflicts.models.deeds import DeedQuerySet
from conflicts.services import collapses, moves
from rulebook.core.refusals import refuse
from rulebook.play import nights_end
from rulebook.play.moves import moves_wounds
from rulebook.rulesets.rules import Rules


def _kept_her_wounds(rules: Rules, end: Deed, character: Character) -> bool:
    after = moves.wound_back(rules, [character], Deed.objects.after(end))[character]
    return moves_wounds(rules, {slug: level for slug, level in after.items() if level})


def _rest_again(rules: Rules, end: Deed, character: Character, heals: bool) -> None:
    """A night's end moved only the trackers that were not at rest, and now others may not be."""
    intent = nights_end.full_rest(rules, character.sheet, heals).model_dump(exclude_defaults=True)
    TrackerMove.objects.update_or_create(
        {"intent": intent}, chronicle_id=end.chronicle_id, deed=end, character=character
    )


def _check_no_fall_is_lost(member: Member, replay: moves.Replay) -> None:
    """Nobody heals afterwards her way round a fall that she could not undo."""
    lost = [made.deed for made, now in replay.results.items() if made.collapse and not now.collapse]
    if any(not (member.narration and deed.is_undoable_by(member)) for deed in lost):
        message = _("That would undo a fall that came later. Ask a storyteller.")
        raise Refused([refuse("too-late", message)])


def _move_on(member: Member, ids: Collection[UUID], later: DeedQuerySet) -> None:
    """Makes the later moves again, from where the late deed has left the trackers."""
    characters = Character.objects.filter(pk__in=ids)
    replay = moves.replayed(member.rules, {x: x.trackers for x in characters}, later)
    if not member.is_storyteller:
        _check_no_fall_is_lost(member, replay)
    moves.keep(member.rules, replay)
    collapses.settle(member.rules, ids)


def time_of(member: Member, at: datetime | None) -> datetime | None:
    """The time to hand to `record`, if she may give it. None stands for now."""
    at = earlier(member, at)
    if at and not member.is_storyteller and night_has_ended(member, at):
        raise Refused([refuse("night-ended", _("That night has ended. Ask a storyteller."))])
    if at and member.narration and not any(x <= at for x in member.narration.began.values()):
        raise PermissionDenied(_("That was before this scene was yours. Ask a storyteller."))
    return at


def night_has_ended(member: Member, at: datetime) -> bool:
    return Deed.objects.since(member.chronicle_id, at).nights_ends().exists()


@contextmanager
def backdated(
    member: Member, at: datetime | None, parties: Iterable[Character | None]
) -> Iterator[datetime | None]:
    """Within it, the parties' trackers stand as they did then. It gives the `time_of` the deed.

    Enter it before reading the parties again.
    """
    if not (at := time_of(member, at)):
        yield None
        return
    rules = member.rules
    # An older release kept no moves, so its deeds cannot be made again.
    later = Deed.objects.since(member.chronicle_id, at).exclude(what="")
    end = later.nights_ends().last()
    ids = [x.pk for x in parties if x]
    named = Character.objects.filter(chronicle=member.chronicle_id, pk__in=ids)
    if not end:
        named = named.filter(pk__in=TrackerMove.objects.filter(deed__in=later).values("character"))
    characters = list(named)
    keeps_wounds = {x.pk for x in characters if end and _kept_her_wounds(rules, end, x)}
    for character, stored in moves.wound_back(rules, characters, later).items():
        character.trackers = stored
        character.save(update_fields=["trackers"])

    yield at

    if not characters:
        return
    before = {x.pk: x.trackers for x in characters}
    if end:
        for character in Character.objects.active().filter(pk__in=before):
            if character.trackers != before[character.pk]:
                _rest_again(rules, end, character, heals=character.pk not in keeps_wounds)
    _move_on(member, before.keys(), later)
