from datetime import timedelta
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Status
from characters.services import games
from chronicles.models import GameDate, Member, Role
from conflicts.services.trackers import set_trackers
from rulebook.core import xp
from story.models import DoorNote
from story.queries.events import at_the_door, checked_in
from story.services import events
from story.services.door import undo_welcome, welcome
from web.common import live
from web.common.forms import ReasonForm
from web.common.pages import back, button, cleaned, done, page, posted, show
from web.common.paging import paged
from web.door.forms.games import DoorNoteForm, LevelForm

SHOWN = 100
RECENT = timedelta(hours=6)  # a note that was ticked by mistake can still be put back
MAX_BUTTONS = 16
RETURNING = Q(visitor=True, status=Status.RETIRED)


def _common(game: GameDate) -> dict[str, Any]:
    return {"game": game, "count": checked_in(game), "summary": games.summary(game)}


@page(Role.STORYTELLER)
def door(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    game = get_object_or_404(member.chronicle.games, pk=id)
    words = request.GET.get("q", "")
    others = "others" in request.GET
    characters = at_the_door(member, game)
    found = characters.active()
    if words.strip():
        found = characters.filter(Q(status=Status.ACTIVE) | RETURNING).search_with_players(words)
    else:
        found = found.exclude(pk__in=found.of_players()) if others else found.of_players()
    here = characters.filter(attendance__game=game)
    listed = paged(request, found, SHOWN)
    visitors = [] if others or words.strip() else list(characters.active().filter(visitor=True))
    out_of_play = [x for x in here.exclude(status=Status.ACTIVE) if x not in listed]
    lists = {"characters": listed, "visitors": visitors, "out_of_play": out_of_play}
    context = _common(game) | lists | {"others": others, "member": member}
    # Check-ins and door notes are not `Watched`, so it is drawn for every poll, and not remembered.
    panel = live.Panel(render_to_string("door/_door.html", context, request))
    if live.seen(request) == panel.digest:
        return HttpResponse(status=204)
    early = game.date > timezone.localdate() + timedelta(1)
    return show(request, "door/door.html", None, game=game, panel=panel, early=early)


@page(Role.STORYTELLER)
def door_row(request: HttpRequest, member: Member, id: UUID, character_id: UUID) -> HttpResponse:
    """One row, the count and the arrival. A tap redraws no more, so the next row stays put."""
    game = get_object_or_404(member.chronicle.games, pk=id)
    character = get_object_or_404(at_the_door(member, game), pk=character_id)
    notes = character.door_notes.filter(Q(done_at=None) | Q(done_at__gt=timezone.now() - RECENT))
    context: dict[str, Any] = {"character": character, "notes": notes}
    for tracker, level in character.levels(member.rules).items():
        if tracker.slug == member.rules.ruleset.fuel:
            steps = range(0, tracker.maximum + 1, -(-(tracker.maximum + 1) // MAX_BUTTONS))
            context |= {"fuel": tracker.name, "level": level, "levels": steps}
    return show(request, "door/door_row.html", None, **_common(game), **context)


@button(Role.STORYTELLER)
def check_in(request: HttpRequest, member: Member, id: UUID, character_id: UUID) -> HttpResponse:
    game = GameDate(pk=id)
    character = Character(pk=character_id)
    override = cleaned(ReasonForm(request.POST))["override"]
    shown = request.POST.get("shown")
    if request.POST.get("here") == "no":
        undo_welcome(member, game, character, override)
    elif (came := welcome(member, game, character, override, shown)).withheld:
        message = _("%(name)s is checked in, but the monthly cap withholds %(xp)s XP.")
        messages.warning(
            request, message % {"name": came.character, "xp": xp.number(came.withheld)}
        )
    return redirect(back(request, member))


@button(Role.STORYTELLER)
def fuel(request: HttpRequest, member: Member, id: UUID, character_id: UUID) -> HttpResponse:
    level = cleaned(LevelForm(request.POST))["level"]
    set_trackers(member, Character(pk=character_id), {member.rules.ruleset.fuel: level})
    return redirect(back(request, member))


@page(Role.STORYTELLER)
def notes(request: HttpRequest, member: Member) -> HttpResponse:
    form = DoorNoteForm(
        posted(request), member, initial={"character": request.GET.get("character")}
    )
    if form.is_valid():
        events.note_for_door(member, **form.cleaned_data)
        return done(request, _("Noted for the door."), request.path)
    waiting = DoorNote.objects.visible_to(member).filter(done_at=None).select_related("character")
    return show(request, "door/door_notes.html", form=form, page=paged(request, waiting, SHOWN))


@button(Role.STORYTELLER)
def tick_note(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    events.tick_door_note(member, DoorNote(pk=id), request.POST.get("done") != "no")
    return redirect(back(request, member))
