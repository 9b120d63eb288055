"""Game night's part of a character's sheet."""

from uuid import UUID

from django.core.cache import caches
from django.core.cache.utils import make_template_fragment_key
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.links import to
from chronicles.models import Member
from conflicts.queries.phone import state_panel
from conflicts.services.status import set_status
from web.common import live
from web.common.pages import button, cleaned, done, page
from web.night.pages.base import live_page, render_panel
from web.sheets.forms.deaths import DeathForm


def sheet_panel(member: Member, character: Character) -> live.Panel:
    """Cached here, since `{% cache %}` would not know when an effect runs out."""
    fragments = caches["template_fragments"]
    key = make_template_fragment_key("sheet-panel", [member.cache_key, character.pk])
    panel: live.Panel | None = fragments.get(key)
    if panel is None:
        data = state_panel(member, character)
        panel = render_panel(member, "state", data)
        seconds = (data.until - timezone.now()).total_seconds() if data.until else 3600
        fragments.set(key, panel, seconds)
    return panel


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
    data = state_panel(member, character)
    data.context["home"] = to(member, "sheet", id)
    return live_page(request, member, "state", data)
