from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.services import games
from chronicles.core.links import to
from chronicles.models import GameDate, Member, Role
from rulebook.core import xp
from story.models import Report, Rsvp
from story.queries.events import checked_in, headcount, tonight, with_own_answer
from story.services import events
from web.common.pages import back, button, cleaned, done, page, posted, show
from web.common.paging import paged
from web.door.calendar import calendar_reply
from web.door.forms.games import GameForm, NewGameForm, ReportForm, RsvpForm


@page()
def listing(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        member.require(Role.STORYTELLER)
    form = NewGameForm(posted(request))
    if form.is_valid():
        with form.catching():
            made = games.schedule_game(member, **form.cleaned_data)
            return done(request, _("Scheduled."), to(member, "game", made.id))
    dates = paged(request, with_own_answer(member))
    return show(request, "door/games.html", form=form, games=dates, tonight=tonight(member))


@page(edits=True)
def detail(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    game = get_object_or_404(with_own_answer(member), pk=id)
    reports = list(Report.objects.visible_to(member).filter(game=game))
    own = next((x.text for x in reports if x.member_id == member.pk), "")
    form = ReportForm(posted(request), initial={"text": own})
    if form.is_valid():
        with form.catching():
            events.write_report(member, game, form.cleaned_data["text"])
            return done(request, _("Saved."), request.path)
    context: dict[str, object] = {
        "over": game.date < tonight(member),
        "begun": game.date <= timezone.localdate(),
        "headcount": headcount(game),
    }
    if member.is_storyteller:
        replies = Rsvp.objects.visible_to(member).filter(game=game, member__left_at=None)
        context |= {
            "staff_notes": game.staff_notes,
            "reports": [x for x in reports if x.member_id != member.pk],
            "replies": replies.order_by("-answer", "member__user__handle"),
        }
    return show(request, "door/game.html", None, game=game, form=form, **context)


@page(Role.STORYTELLER, edits=True)
def edit(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    game = get_object_or_404(member.chronicle.games, pk=id)
    form = GameForm(posted(request), initial=vars(game) | {"xp": xp.number(game.xp)})
    if form.is_valid():
        with form.catching():
            changed = games.change_game(member, game, **form.cleaned_data)
            if changed.xp != game.xp and checked_in(game):
                messages.warning(
                    request, _("Those who are checked in keep what they were awarded.")
                )
            return done(request, _("Saved."), to(member, "game", id))
    return show(request, "door/edit_game.html", form=form, game=game)


@button()
def rsvp(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    events.reply_to_game(member, GameDate(pk=id), **cleaned(RsvpForm(request.POST)))
    return done(request, "", back(request, member))


@page()
def calendar(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    return calendar_reply(request, member, get_object_or_404(member.chronicle.games, pk=id))


@button(Role.STORYTELLER)
def remove(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    games.remove_game(member, GameDate(pk=id))
    return done(request, _("The game is removed."), to(member, "games"))
