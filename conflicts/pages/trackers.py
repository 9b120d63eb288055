from uuid import UUID

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest

from characters.forms.staff import TrackerForm
from characters.models import Character
from chronicles.core.web.pages import cleaned
from chronicles.models import Member, Role
from conflicts.pages.base import override, params, ruling, tap
from conflicts.services import trackers


@tap()
def step(request: HttpRequest, member: Member, id: UUID) -> None:
    trackers.step_tracker(member, Character(pk=id), **cleaned(TrackerForm(params(request))))


@tap()
def wound(request: HttpRequest, member: Member, id: UUID) -> None:
    trackers.wound(member, Character(pk=id), 1, request.POST.get("kind", ""), override(request))


@tap()
def rouse(request: HttpRequest, member: Member, id: UUID) -> None:
    messages.info(
        request, trackers.rouse(member, Character(pk=id), override=override(request)).text
    )


@tap()
def mend(request: HttpRequest, member: Member, id: UUID) -> None:
    messages.info(request, trackers.mend(member, Character(pk=id), override=override(request)).text)


@tap(Role.STORYTELLER)
def remorse(request: HttpRequest, member: Member, id: UUID) -> None:
    if (result := request.POST.get("remorse")) not in ("passed", "failed"):
        raise BadRequest
    deed = trackers.record_remorse(member, Character(pk=id), result == "passed", **ruling(request))
    messages.info(request, deed.text)
