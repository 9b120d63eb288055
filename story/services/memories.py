from datetime import date, datetime, time
from uuid import UUID

from django.http import Http404
from django.utils.translation import gettext as _

from characters.models import Character, Memory, News
from characters.services import inbox
from chronicles.core.errors import Conflict
from chronicles.core.services import reload_visible, required, service
from chronicles.models import Member, Role
from chronicles.models.watched import note_keys
from conflicts.models import Effect
from disciplines.models import DowntimeAction
from story.queries.knowledge import knowledge, memory_of


def _redraw(character: Character) -> None:
    note_keys(character.chronicle_id, [character.pk])


def _mark_hidden_message_read(character: Character, about: UUID) -> None:
    """Or her Home would announce a message that went with the true answer."""
    unread = DowntimeAction.Reader.PLAYER
    if action := character.downtime_actions.filter(pk=about, unread_by=unread).first():
        thread = action.comments.filter(staff_only=False)
        if thread.last() != thread.remembered().last():
            inbox.withdraw(action.pk, News.Kind.QUESTION)
            action.unread_by = ""
            action.save(update_fields=["unread_by"])


@service(Role.STORYTELLER)
def alter_memory(
    member: Member,
    character: Character,
    about: UUID | None = None,
    believes: str = "",
    truth: str = "",
    altered_by: Character | None = None,
    day: date | None = None,
) -> Memory:
    """With nothing to believe, she forgets it. With no `about`, it is a new memory."""
    everybody = Character.objects.open_to(member)
    character = reload_visible(everybody, character)
    if about and not knowledge(member, character, 1, only=about):
        raise Http404
    memory = memory_of(character, about) or Memory(character=character, about=about)
    memory.believes = believes.strip() if memory.about else required(believes, "believes")
    memory.truth = truth.strip()
    memory.by = member
    memory.altered_by = altered_by and reload_visible(everybody, altered_by)
    if day:
        memory.at = datetime.combine(day, time(12), member.chronicle.zone)
    memory.save()
    _redraw(character)
    if memory.about:
        _mark_hidden_message_read(character, memory.about)
    return memory


@service(Role.STORYTELLER)
def write_belief(member: Member, effect: Effect) -> Memory:
    """Its target believes the words of a power that alters memory, and knows nothing of it."""
    effect = reload_visible(Effect.objects.visible_to(member), effect)
    if not effect.offers_belief:
        raise Conflict(_("That plants no memory in anybody else."))
    if written := memory_of(effect.target, effect.pk):  # staff may have reworded it since
        return written
    user = None if effect.imposed else effect.user
    return alter_memory(member, effect.target, effect.pk, effect.words, altered_by=user)


@service(Role.STORYTELLER)
def restore_memory(member: Member, character: Character, about: UUID) -> None:
    """She knows it as it was again. A memory that has no original goes."""
    character = reload_visible(Character.objects.open_to(member), character)
    if memory := memory_of(character, about):
        memory.delete()
        _redraw(character)
