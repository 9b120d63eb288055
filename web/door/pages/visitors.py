from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from chronicles.core.links import to
from chronicles.models import GameDate, Member, Permission
from exchange.reading.values import Reading
from exchange.services import visitors
from web.common.once import once
from web.common.pages import done, page, posted, show
from web.door.forms.visitors import VisitorFileForm, VisitorForm


def _admit(
    request: HttpRequest, member: Member, game: GameDate, reading: Reading, namesake: bool
) -> HttpResponse:
    admitted = visitors.admit_visitor(member, game, reading, namesake)
    for guess in visitors.guesses(reading):
        messages.warning(request, guess)
    if reading.warnings:
        messages.warning(request, Truncator(" ".join(reading.warnings)).chars(600))
    message = _("%(name)s is checked in as a visitor.") % {"name": admitted}
    return done(request, message, to(member, "door-row", game.pk, admitted.pk))


@page(Permission.WORK_DOOR)
def visitor(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    game = get_object_or_404(member.chronicle.games, pk=id)
    with_file = "upload" in request.POST
    upload = VisitorFileForm(
        request.POST if with_file else None, request.FILES or None, auto_id="upload_%s"
    )
    typed = VisitorForm(None if with_file else posted(request), member.rules)
    if (form := upload if with_file else typed).is_valid():
        with form.catching():
            given = dict(form.cleaned_data)
            namesake = given.pop("namesake")
            if with_file:
                reading = visitors.read_file(member, given["file"].read(), given["name"])
            else:
                reading = visitors.read_pools(member, **given)
            return once(request, lambda: _admit(request, member, game, reading, namesake))
    return show(request, "door/visitor.html", game=game, upload=upload, typed=typed)
