from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from characters.queries.claims import roster_addresses
from characters.services import roster_invites
from chronicles.core.links import to
from chronicles.models import Member, Role
from web.common.pages import button, done, page, posted, show
from web.common.paging import paged
from web.people.forms.claims import RosterAddressForm


@page(Role.STORYTELLER)
def addresses(request: HttpRequest, member: Member) -> HttpResponse:
    form = RosterAddressForm(posted(request), member)
    if form.is_valid():
        with form.catching():
            roster_invites.set_address(member, **form.cleaned_data)
            return done(request, _("Saved."), request.path)
    found = roster_addresses(member).select_related("character__player")
    return show(
        request,
        "people/roster_invites.html",
        form=form,
        addresses=paged(request, found, roster_invites.AT_ONCE),
        lines=roster_invites.batch_lines(roster_invites.next_batch(member)),
        sends_mail=settings.SENDS_MAIL,
    )


@button(Role.STORYTELLER)
def send(request: HttpRequest, member: Member) -> HttpResponse:
    if count := roster_invites.invite_roster(member, request.POST.get("shown")):
        message = (
            ngettext("%d invite is on its way.", "%d invites are on their way.", count) % count
        )
    else:
        message = _("Everybody has been invited already, so nothing was sent.")
    return done(request, message, to(member, "roster-invites"))
