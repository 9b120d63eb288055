from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from chronicles.core.links import to
from chronicles.models import Member, Message, Role
from chronicles.services import undelivered
from web.common.pages import button, done, page, show
from web.common.paging import paged


@page(Role.ADMIN)
def listing(request: HttpRequest, member: Member) -> HttpResponse:
    failed = Message.objects.visible_to(member).failed().select_related("user").reverse()
    return show(request, "inbox/undelivered.html", page=paged(request, failed))


def _on_their_way(request: HttpRequest, member: Member, count: int) -> HttpResponse:
    message = ngettext(
        "%d message is being sent again.", "%d messages are being sent again.", count
    )
    return done(request, message % count, to(member, "undelivered"))


@button(Role.ADMIN)
def send(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    undelivered.send_again(member, Message(pk=id))
    return _on_their_way(request, member, 1)


@button(Role.ADMIN)
def send_all(request: HttpRequest, member: Member) -> HttpResponse:
    return _on_their_way(request, member, undelivered.send_all_again(member))


@button(Role.ADMIN)
def discard(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    undelivered.discard(member, Message(pk=id))
    return done(request, _("It will not be sent."), to(member, "undelivered"))
