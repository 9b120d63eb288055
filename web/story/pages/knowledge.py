from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.links import to
from chronicles.models import Member, Role
from story.queries.knowledge import knowledge, memory_of
from story.services import memories
from web.common.pages import button, done, page, posted, show
from web.common.paging import page_number, paged
from web.sheets.pages.sheets import open_character
from web.story.forms.knowledge import MemoryForm

SHOWN = 30


@page()
def knows(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    character = open_character(member, id)
    found = paged(request, knowledge(member, character, page_number(request) * SHOWN + 1), SHOWN)
    plots = character.plots.visible_to(member)
    return show(request, "story/knows.html", character=character, page=found, plots=plots)


@page(Role.STORYTELLER, edits=True)
def alter(
    request: HttpRequest, member: Member, id: UUID, about: UUID | None = None
) -> HttpResponse:
    character = open_character(member, id)
    known = next(iter(knowledge(member, character, 1, only=about)), None) if about else None
    if about and not known:
        raise Http404
    memory = memory_of(character, about)
    initial: dict[str, object] = {"believes": known and known.believes}
    if memory:
        initial |= {"truth": memory.truth, "altered_by": memory.altered_by_id}
        initial["day"] = timezone.localdate(memory.at)
    form = MemoryForm(posted(request), member, initial=initial)
    if about and not (memory and memory.pk == about):  # its original has the date
        del form.fields["day"]
    if form.is_valid():
        with form.catching():
            given: dict[str, Any] = form.cleaned_data | (
                {"believes": ""} if "forget" in request.POST else {}
            )
            memories.alter_memory(member, character, about, **given)
            return done(request, _("Saved."), to(member, "knows", id))
    context = {"character": character, "known": known, "memory": memory}
    return show(request, "story/alter.html", None, form=form, **context)


@button(Role.STORYTELLER)
def restore(request: HttpRequest, member: Member, id: UUID, about: UUID) -> HttpResponse:
    memories.restore_memory(member, Character(pk=id), about)
    return done(request, _("Undone."), to(member, "knows", id))
