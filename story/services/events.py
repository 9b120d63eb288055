"""Before a game, at its door, and after it."""

from django.core.exceptions import PermissionDenied
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, News
from chronicles.core.errors import Conflict
from chronicles.core.services import reload_visible, required, service
from chronicles.models import GameDate, Member, Permission, Role
from story.models import DoorNote, Report, Rsvp
from story.queries.events import tonight


@service(Role.PLAYER)
def reply_to_game(member: Member, game: GameDate, answer: str) -> Rsvp:
    game = reload_visible(member.chronicle.games.all(), game)
    if game.date < tonight(member):
        raise Conflict(_("This game is over."))
    rsvp: Rsvp = Rsvp.objects.update_or_create({"answer": answer}, game=game, member=member)[0]
    News.objects.filter(member=member, about=game.pk).mark_read()
    return rsvp


@service(Role.PLAYER)
def write_report(member: Member, game: GameDate, text: str) -> Report:
    """An empty text takes it back."""
    game = reload_visible(member.chronicle.games.all(), game)
    if not text.strip():
        game.reports.filter(member=member).delete()
        return Report(game=game, member=member)
    if game.date > timezone.localdate(timezone=member.chronicle.zone):
        raise Conflict(_("This game is yet to be played."))
    report: Report = Report.objects.update_or_create({"text": text}, game=game, member=member)[0]
    return report


@service(Role.STORYTELLER)
def note_for_door(
    member: Member, character: Character, text: str, for_door: bool = False
) -> DoorNote:
    character = reload_visible(Character.objects.open_to(member), character)
    return character.door_notes.create(text=required(text, "text"), by=member, for_door=for_door)


@service(Permission.WORK_DOOR)
def tick_door_note(member: Member, note: DoorNote, done: bool = True) -> DoorNote:
    note = reload_visible(DoorNote.objects.at_the_door_for(member), note)
    if note.text_for(member) is None:
        raise PermissionDenied(_("A storyteller hands that one over."))
    note.done_at = (note.done_at or timezone.now()) if done else None
    note.save()
    return note
