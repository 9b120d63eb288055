"""Game night's part of a character's sheet."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.models import Member
from chronicles.web.pages import button, done, to
from conflicts.services.status import set_status


@button()
def status(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    set_status(member, Character(pk=id), request.POST.get("status", ""))
    return done(request, _("Saved. The history stays."), to(member, "sheet", id))
