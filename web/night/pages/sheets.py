"""Game night's part of a character's sheet."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.links import to
from chronicles.models import Member
from conflicts.queries.phone import state_of
from conflicts.services.status import set_status
from web.common import live
from web.common.pages import button, cleaned, done, page
from web.night.pages.base import live_page
from web.sheets.forms.deaths import DeathForm


@button()
def status(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    death = {k: x for k, x in cleaned(DeathForm(request.POST)).items() if k in request.POST}
    status = request.POST.get("status", "")
    shown = request.POST.get("shown")
    set_status(member, Character(pk=id), status, shown, **death)
    return done(request, _("Saved. The history stays."), to(member, "sheet", id))


@page()
def state(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    """What the sheet's panel polls."""
    character = get_object_or_404(Character.objects.open_to(member), pk=id)
    if not live.seen(request):
        return redirect(to(member, "sheet", id))
    data = state_of(member, character)
    data.context["home"] = to(member, "sheet", id)
    return live_page(request, member, "state", data)
