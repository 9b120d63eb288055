from uuid import UUID

from django.http import HttpRequest, HttpResponse

from characters.models import News
from chronicles.models import Member
from story.queries.inbox import inbox_of
from story.services import inbox
from web.common.pages import back, button, cleaned, done, page, show, unless_gone
from web.common.paging import paged
from web.inbox.forms.inbox import ShownItemsForm


@page()
def listing(request: HttpRequest, member: Member) -> HttpResponse:
    shown = paged(request, sorted(inbox_of(member), key=lambda item: item.read))
    to_read = [x for x in shown if not (x.read or x.awaits_answer)]
    return show(request, "inbox/inbox.html", page=shown, to_read=to_read)


@button()
def open_item(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    with unless_gone():
        item = inbox.mark_read(member, News(pk=id))
    return done(request, "", item.path)


@button()
def read_all(request: HttpRequest, member: Member) -> HttpResponse:
    inbox.mark_all_read(member, **cleaned(ShownItemsForm(request.POST)))
    return done(request, "", back(request, member))
