from collections.abc import Callable
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from characters.models import Character
from chronicles.models import Member, Role
from conflicts.models import Deed
from conflicts.queries.states import force_on, sees_as_a_player
from conflicts.services import beast, dodging, trackers
from web.common.pages import View, back, cleaned, done, page, posted, show
from web.night.forms.trackers import FeedingForm, TrackerForm
from web.night.pages.base import override, params, ruling, shown, tap
from web.night.pages.nights_end import keep_ticks
from web.night.pages.waited import came_too_late, went_as_record


@tap()
def step(request: HttpRequest, member: Member, id: UUID) -> None:
    asked = cleaned(TrackerForm(params(request)))
    if not went_as_record(request, member, "tracker", character=id, **asked):
        trackers.step_tracker(member, Character(pk=id), **asked)


@tap()
def wound(request: HttpRequest, member: Member, id: UUID) -> None:
    kind = request.POST.get("kind", "")
    if not went_as_record(request, member, "wound", character=id, amount=1, kind=kind):
        trackers.wound(member, Character(pk=id), 1, kind, override(request))


def _result(member: Member, deed: Deed) -> str:
    return deed.told if deed.told and sees_as_a_player(member) else deed.text


def _told(change: Callable[..., Deed], role: str = Role.PLAYER) -> View:
    """A button whose result is its line in the log."""

    def view(request: HttpRequest, member: Member, id: UUID) -> None:
        if came_too_late(request, member, [id]):
            return
        deed = change(member, Character(pk=id), override=override(request))
        messages.info(request, _result(member, deed))

    return tap(role)(view)


rouse, mend, surge = map(_told, (beast.rouse, beast.mend, beast.surge))
dodge = _told(dodging.dodge)
beat = _told(beast.award_beat, Role.STORYTELLER)


@tap()
def tally(request: HttpRequest, member: Member, id: UUID) -> None:
    keep_ticks(request)
    throw = request.POST.get("throw", "")
    messages.info(request, beast.throw_tally(member, Character(pk=id), throw, shown(request)).text)


@page(narrated=True)
def feed(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    character = get_object_or_404(Character.objects.open_to(member), pk=id)
    form = FeedingForm(posted(request), member)
    rules = member.rules
    way_back = back(request, member)
    if came_too_late(request, member, [id]):
        return done(request, "", way_back)
    if form.is_valid():
        with form.catching():
            deed = beast.feed(member, character, **form.cleaned_data)
            return done(request, _result(member, deed), way_back)
    context = {"form": form, "character": character, "back": way_back}
    blood = None
    if rules.ruleset.blood_potency:
        blood = force_on(rules, character, sees_as_a_player(member)).blood
    return show(request, "night/feed.html", None, blood=blood, **context)


@tap(Role.STORYTELLER)
def remorse(request: HttpRequest, member: Member, id: UUID) -> None:
    if (result := request.POST.get("remorse")) not in ("passed", "failed"):
        raise BadRequest
    keep_ticks(request)
    deed = beast.record_remorse(member, Character(pk=id), result == "passed", **ruling(request))
    messages.info(request, deed.text)
