"""Moving in: the page on which a player fills in her sheet, and the storytellers' list."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from chronicles.core.links import to
from chronicles.core.shown import as_shown
from chronicles.models import Member, Role
from disciplines.models import GapRequest
from disciplines.queries.buyer import Buyer
from disciplines.queries.gaps import GapCase, waiting_gaps
from disciplines.services import gaps
from web.common.forms import ReasonForm
from web.common.pages import button, cleaned, done, page, posted, show
from web.common.paging import paged
from web.drafts.forms.gaps import GapsForm
from web.sheets.pages.sheets import open_character

PAGE = 60  # a whole club


@page()
def fill_in(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    character = open_character(member, id)
    sent = GapRequest.objects.filter(character=character).first()
    form = GapsForm(posted(request), Buyer(member.rules, character), sent)
    if form.is_valid():
        with form.catching():
            gaps.send_gaps(member, character, form.traits(), form.told(), form.names())
            after = to(member, "waiting-gaps" if member.is_storyteller else "home")
            return done(request, _("Sent to the storytellers."), after)
    return show(request, "drafts/gaps.html", character=character, form=form, sent=sent)


@page(Role.STORYTELLER)
def waiting(request: HttpRequest, member: Member) -> HttpResponse:
    listed = paged(request, waiting_gaps(member), PAGE)
    cases = [GapCase(member, x) for x in listed]
    routine = {x.character.pk: as_shown(x.summary) for x in cases if not (x.obstacles or x.flags)}
    return show(request, "drafts/waiting_gaps.html", page=listed, cases=cases, routine=routine)


@button()
def decide(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    character = open_character(member, id)
    data = cleaned(ReasonForm(request.POST))
    shown = request.POST.get("shown")
    match request.POST.get("do"):
        case "withdraw":
            gaps.withdraw_gaps(member, character)
            return done(request, _("Taken back."), to(member, "sheet", id))
        case "approve":
            gaps.approve_gaps(member, character, data["override"], shown)
            message = _("Approved.")
        case "return":
            gaps.return_gaps(member, character, data["reason"], shown)
            message = _("Sent back.")
        case _unknown:
            raise BadRequest
    return done(request, message, to(member, "waiting-gaps"))


@button(Role.STORYTELLER)
def approve_all(request: HttpRequest, member: Member) -> HttpResponse:
    shown = {
        forms.UUIDField().clean(name.removeprefix("sheet:")): request.POST.get(name)
        for name in request.POST
        if name.startswith("sheet:")
    }
    outcomes = gaps.approve_all_gaps(member, shown)
    for character, why in outcomes.items():
        if why:
            messages.error(request, f"{character}: {why}")
    count = sum(not why for why in outcomes.values())
    message = ngettext("%d sheet is approved.", "%d sheets are approved.", count) % count
    return done(request, message if count else "", to(member, "waiting-gaps"))
