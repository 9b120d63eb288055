from uuid import UUID

from django.contrib import messages
from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from characters.forms.staff import GameForm
from characters.models import Character, Status
from characters.models.character import CharacterQuerySet
from characters.services import games
from chronicles.core.web.forms import ReasonForm
from chronicles.core.web.pages import back, button, cleaned, done, is_htmx, page, posted, show, to
from chronicles.core.web.paging import paged
from chronicles.models import GameDate, Member, Role
from rulebook.core import xp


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


@page(Role.STORYTELLER, edits=True)
def game(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    game = get_object_or_404(member.chronicle.games, pk=id)
    initial = {"name": game.name, "date": game.date, "xp": xp.number(game.xp)}
    form = GameForm(posted(request), initial=initial)
    if form.is_valid():
        if games.change_game(member, game, **form.cleaned_data).xp != game.xp and _count(game):
            messages.warning(request, _("Those who are checked in keep what they were awarded."))
        return done(request, _("Saved."), to(member, "game", id))
    words, others = request.GET.get("q", ""), "others" in request.GET
    characters = _at_the_door(member, game)
    found = characters.active()
    if words.strip():
        found = found.search_with_players(words)
    else:
        found = found.exclude(pk__in=found.of_players()) if others else found.of_players()
    context = {
        "characters": paged(request, found, 60),
        "out_of_play": characters.filter(attendance__game=game).exclude(status=Status.ACTIVE),
        "others": others,
        "count": _count(game),
        "summary": games.summary(game),
    }
    return show(request, "characters/game.html", None, form=form, game=game, **context)


def _at_the_door(member: Member, game: GameDate) -> CharacterQuerySet:
    """`withheld` is null for those who are not checked in."""
    theirs = game.attendance.filter(character=OuterRef("pk"))
    found = Character.objects.open_to(member).select_related("player__user")
    return found.annotate(
        withheld=Subquery(theirs.values("withheld")), paid=Subquery(theirs.values("award__xp"))
    )


def _count(game: GameDate) -> int:
    return game.attendance.filter(character__in=Character.objects.active()).count()


@page(Role.STORYTELLER)
def door_row(request: HttpRequest, member: Member, id: UUID, character_id: UUID) -> HttpResponse:
    """One row and the count. A tap redraws no more, so the next row stays where it is."""
    game = get_object_or_404(member.chronicle.games, pk=id)
    character = get_object_or_404(_at_the_door(member, game), pk=character_id)
    context = {"game": game, "character": character, "count": _count(game)}
    return show(request, "characters/door_row.html", None, summary=games.summary(game), **context)


@button(Role.STORYTELLER)
def check_in(request: HttpRequest, member: Member, id: UUID, character_id: UUID) -> HttpResponse:
    game, character = GameDate(pk=id), Character(pk=character_id)
    override = cleaned(ReasonForm(request.POST))["override"]
    shown = request.POST.get("shown")
    if request.POST.get("here") == "no":
        games.undo_check_in(member, game, character, override)
    elif (came := games.check_in(member, game, character, override, shown)).withheld:
        message = _("%(name)s is checked in, but the monthly cap withholds %(xp)s XP.")
        messages.warning(
            request, message % {"name": came.character, "xp": xp.number(came.withheld)}
        )
    return redirect(
        to(member, "door-row", id, character_id) if is_htmx(request) else back(request, member)
    )


@button(Role.STORYTELLER)
def remove(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    games.remove_game(member, GameDate(pk=id))
    return done(request, _("The game is removed."), to(member, "games"))
