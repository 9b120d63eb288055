from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from chronicles.core.links import to
from chronicles.models import Concern, Member
from chronicles.queries import safety
from chronicles.queries.members import fellows_of
from chronicles.queries.names import named
from chronicles.queries.settings import introduction_of
from chronicles.services.safety import accept_conduct, reopen_record, write_record
from web.common.pages import button, done, page, posted, show
from web.common.paging import paged
from web.common.safety import for_safety
from web.safety.forms.safety import RecordForm

CHANGES_SHOWN = 10


@for_safety
@page()
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    unread = Concern.objects.unread_by(member).filter(pk=OuterRef("pk"))
    concerns = safety.concerns_of(member).annotate(is_new=Exists(unread))
    conduct = introduction_of(member.chronicle).conduct
    return show(
        request,
        "safety/safety.html",
        conduct=conduct,
        conduct_lines=[conduct],
        acceptance=safety.acceptance_of(member),
        holders=safety.safety_holders(member),
        changes=safety.safety_changes(member)[:CHANGES_SHOWN],
        page=paged(request, concerns.order_by("-is_new", "-created_at", "id")),
        may_see_club=safety.may_see_club(member),
    )


@for_safety
@button()
def accept(request: HttpRequest, member: Member) -> HttpResponse:
    accept_conduct(member, request.POST.get("shown"))
    return done(request, _("Accepted. Thank you."), to(member, "safety"))


@for_safety
@page(edits=True)
def own(request: HttpRequest, member: Member) -> HttpResponse:
    form = RecordForm(posted(request), safety.record_of(member))
    if form.is_valid():
        with form.catching():
            write_record(member, **form.cleaned_data)
            return done(request, _("Saved."), to(member, "safety"))
    return show(request, "safety/record.html", form=form, holders=safety.safety_holders(member))


@for_safety
@page()
def club(request: HttpRequest, member: Member) -> HttpResponse:
    if not safety.may_see_club(member):
        raise PermissionDenied
    found = fellows_of(member)
    listed = paged(request, found.filter(named(found, "user__handle", request.GET.get("q", ""))))
    conduct = introduction_of(member.chronicle).conduct
    return show(
        request,
        "safety/club.html",
        limits=safety.club_limits(member),
        page=listed,
        people=safety.people(member, listed.items, conduct),
        conduct=conduct,
    )


@for_safety
@button()
def reopen(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    reopen_record(member, Member(pk=id))
    return done(request, _("Reopened."), to(member, "club-limits"))
