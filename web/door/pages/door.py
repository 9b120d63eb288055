from datetime import timedelta
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Status
from characters.services import games
from chronicles.models import GameDate, Member, Permission, Role
from chronicles.queries.paging import first_page
from conflicts.services.trackers import set_trackers
from rulebook.character.trackers import besides_health
from rulebook.core import xp
from story.models import DoorNote
from story.queries.door import at_the_door, counts, fees_of, found_at_the_door, newcomers, notes_for
from story.services import events
from story.services.door import tick_newcomer_paid, tick_paid, undo_welcome, welcome
from web.common import live
from web.common.forms import ReasonForm
from web.common.pages import back, button, cleaned, done, page, posted, show
from web.common.paging import paged
from web.door.forms.games import DoorNoteForm, LevelForm

SHOWN = 100
MAX_BUTTONS = 16
IN_A_ROW = (
    "name",
    "status",
    "visitor",
    "portrait",
    "player__left_at",
    "player__known_as",
    "player__preferred_name",
    "player__pronouns",
    "player__user__username",
)


def _common(member: Member, game: GameDate) -> dict[str, Any]:
    return {
        "game": game,
        "counts": counts(member, game),
        "summary": games.summary(game),
        "helper_id": "" if member.is_storyteller else member.pk,  # her own row has no buttons
    }


@page(Permission.WORK_DOOR)
def door(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    game = get_object_or_404(member.chronicle.games, pk=id)
    words = request.GET.get("q", "")
    others = "others" in request.GET and member.is_storyteller
    characters = at_the_door(member, game).only(*IN_A_ROW)
    found = characters.active()
    if words.strip():
        found = found_at_the_door(member, game, words).only(*IN_A_ROW)
    else:
        found = found.exclude(pk__in=found.of_players()) if others else found.of_players()
    here = characters.filter(attendance__game=game)
    listed = paged(request, found, SHOWN)
    visitors = [] if others or words.strip() else list(characters.active().filter(visitor=True))
    out_of_play = [x for x in here.exclude(status=Status.ACTIVE) if x not in listed]
    lists = {"characters": listed, "visitors": visitors, "out_of_play": out_of_play}
    context = _common(member, game) | lists | {"others": others, "member": member, "words": words}
    if not others:
        context["newcomers"] = first_page(newcomers(member, game, words), SHOWN)
    # Check-ins and door notes are not `Watched`, so it is drawn for every poll, and not remembered.
    panel = live.Panel(render_to_string("door/_door.html", context, request))
    if live.seen(request) == panel.digest:
        return HttpResponse(status=204)
    early = game.date > timezone.localdate() + timedelta(1)
    return show(request, "door/door.html", None, game=game, panel=panel, early=early)


@page(Permission.WORK_DOOR)
def door_row(request: HttpRequest, member: Member, id: UUID, character_id: UUID) -> HttpResponse:
    """One row, the count and the arrival. A tap redraws no more, so the next row stays put."""
    game = get_object_or_404(member.chronicle.games, pk=id)
    character = get_object_or_404(at_the_door(member, game), pk=character_id)
    notes = [(note, note.text_for(member)) for note in notes_for(member, character)]
    context: dict[str, Any] = {"character": character, "notes": notes}
    is_hers = character.is_played_by(member) and not member.is_storyteller
    context["may_untick"] = fees_of(game, character).exists() and not is_hers
    for tracker in besides_health(member.rules, character.sheet):
        if tracker.slug == member.rules.ruleset.fuel and member.is_storyteller:
            steps = range(0, tracker.maximum + 1, -(-(tracker.maximum + 1) // MAX_BUTTONS))
            level = character.counters(member.rules)[tracker.slug]
            context |= {"fuel": tracker.name, "level": level, "levels": steps}
    return show(request, "door/door_row.html", None, **_common(member, game), **context)


@button(Permission.WORK_DOOR)
def check_in(request: HttpRequest, member: Member, id: UUID, character_id: UUID) -> HttpResponse:
    game = GameDate(pk=id)
    character = Character(pk=character_id)
    override = cleaned(ReasonForm(request.POST))["override"]
    shown = request.POST.get("shown")
    if request.POST.get("here") == "no":
        undo_welcome(member, game, character, override)
    elif (
        came := welcome(member, game, character, override, shown)
    ).withheld and member.is_storyteller:
        message = _("%(name)s is checked in, but loses %(xp)s XP to the monthly cap.")
        messages.warning(
            request, message % {"name": came.character, "xp": xp.number(came.withheld)}
        )
    return redirect(back(request, member))


@button(Permission.WORK_DOOR)
def paid(request: HttpRequest, member: Member, id: UUID, character_id: UUID) -> HttpResponse:
    tick_paid(member, GameDate(pk=id), Character(pk=character_id), request.POST.get("paid") != "no")
    return redirect(back(request, member))


@button(Permission.WORK_DOOR)
def newcomer_paid(request: HttpRequest, member: Member, id: UUID, member_id: UUID) -> HttpResponse:
    has_paid = request.POST.get("paid") != "no"
    tick_newcomer_paid(member, GameDate(pk=id), Member(pk=member_id), has_paid)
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


@button(Permission.WORK_DOOR)
def tick_note(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    events.tick_door_note(member, DoorNote(pk=id), request.POST.get("done") != "no")
    return redirect(back(request, member))
