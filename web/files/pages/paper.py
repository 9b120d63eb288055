from datetime import timedelta
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from characters.models import Character
from characters.queries.history import describe_changes
from chronicles.core.links import to
from chronicles.models import Member, Role
from conflicts.models import Scene
from printing.queries import selection, stamps
from printing.services import invite_unclaimed
from web.common.pages import page, posted, show
from web.files import documents
from web.files.forms.paper import PaperForm
from web.sheets.pages.sheets import open_character

SHOWN = 150  # characters to tick; their ids must fit in a URL


def _print_page(request: HttpRequest, member: Member, form: PaperForm) -> HttpResponse:
    characters = Character.objects.open_to(member).active().values("id", "name")[:SHOWN]
    context = {"form": form, "characters": characters, "ticked": form["characters"].value() or []}
    context["address_warning"] = documents.address_warning(request)
    return show(request, "files/paper.html", 400 if form.is_bound else 200, **context)


@page()
def paper(request: HttpRequest, member: Member) -> HttpResponse:
    form = PaperForm(
        posted(request), member, initial={x: request.GET.get(x) for x in ("game", "group")}
    )
    if form.is_valid():
        with form.catching():
            asked = form.cleaned_data
            if asked["document"] == "slips":
                choice = {name: asked[name] for name in ("characters", "who", "game", "group")}
                invite_unclaimed(member, selection.chosen(member, "slips", **choice))
            query = request.POST.copy()
            for own in ("csrfmiddlewaretoken", "once"):
                query.pop(own, None)
            return redirect(f"{to(member, 'print')}?{query.urlencode()}")
    return _print_page(request, member, form)


@page()
def print_out(request: HttpRequest, member: Member) -> HttpResponse:
    form = PaperForm(request.GET, member)
    if form.is_valid():
        with form.catching():
            return documents.print_out(request, member, **form.cleaned_data)
    return _print_page(request, member, form)


@page()
def check_sheet(request: HttpRequest, member: Member, id: UUID, stamp: str) -> HttpResponse:
    character = open_character(member, id)
    check = stamps.check(member, character, stamp)
    since = [
        (x, x.reason_for(member), describe_changes(member.rules, character, x.changes))
        for x in check.since
    ]
    return show(
        request, "files/check.html", character=character, current=check.current, since=since
    )


@page(Role.STORYTELLER)
def badge(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    character = open_character(member, id)
    today = timezone.localdate()
    # A game runs past midnight, and its door may open the day before.
    games = member.chronicle.games.filter(date__range=(today - timedelta(2), today + timedelta(1)))
    came = set(character.attendance.values_list("game", flat=True))
    scenes = Scene.objects.visible_to(member).open()[:30]
    present = set(character.presences.filter(scene__ended_at=None).values_list("scene", flat=True))
    return show(
        request,
        "files/badge.html",
        character=character,
        games=[(game, game.pk in came) for game in games],
        scenes=[(scene, scene.pk in present) for scene in scenes],
    )
