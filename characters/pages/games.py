from uuid import UUID

from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from characters.forms.staff import GameForm
from characters.models import Attendance, Character
from characters.services import games
from chronicles.models import GameDate, Member, Role
from chronicles.web.pages import back, button, done, page, posted, show, to
from chronicles.web.paging import paged
from rulebook import xp


@page()
def game_dates(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        member.require(Role.STORYTELLER)
    form = GameForm(posted(request))
    if form.is_valid():
        with form.catching():
            made = games.schedule_game(member, **form.cleaned_data)
            return done(request, _("Scheduled."), to(member, "game", made.id))
    dates = paged(request, member.chronicle.games.all())
    return show(request, "characters/games.html", form=form, games=dates)


@page(Role.STORYTELLER)
def game(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    game = get_object_or_404(member.chronicle.games, pk=id)
    initial = {"name": game.name, "date": game.date, "xp": xp.number(game.xp)}
    form = GameForm(posted(request), initial=initial)
    if form.is_valid():
        games.change_game(member, game, **form.cleaned_data)
        return done(request, _("Saved."), to(member, "game", id))
    here = Exists(Attendance.objects.filter(game=game, character=OuterRef("pk")))
    found = Character.objects.open_to(member).active().search(request.GET.get("q", ""))
    characters = paged(request, found.annotate(here=here).select_related("player__user"), 60)
    context = {"game": game, "characters": characters, "count": game.attendance.count()}
    return show(request, "characters/game.html", None, form=form, **context)


@button(Role.STORYTELLER)
def check_in(request: HttpRequest, member: Member, id: UUID, character_id: UUID) -> HttpResponse:
    game, character = GameDate(pk=id), Character(pk=character_id)
    if request.POST.get("here") == "no":
        games.undo_check_in(member, game, character, request.POST.get("override", "")[:500])
    else:
        games.check_in(member, game, character)
    return done(request, "", back(request, member))
