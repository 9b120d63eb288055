"""“This character is mine”, and the storytellers' answer."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from characters.models import Claim
from characters.queries.claims import caution_lines, on_offer, waiting_claims
from characters.services import claims
from chronicles.core.links import to
from chronicles.models import Member, Role
from web.common.pages import button, cleaned, done, page, posted, show
from web.people.forms.claims import ClaimForm, DecisionForm


@page()
def claim(request: HttpRequest, member: Member) -> HttpResponse:
    form = ClaimForm(posted(request), member)
    if form.is_valid():
        with form.catching():
            claims.claim(member, **form.cleaned_data)
            return done(request, _("Sent. A storyteller will confirm it."), request.path)
    own = member.claims.exclude(status=Claim.Status.WITHDRAWN).select_related("character")[:20]
    rows = [(x, x.character.name_for(member), x.character.is_played_by(member)) for x in own]
    context = {"form": form, "rows": rows, "any_on_offer": on_offer(member).exists()}
    return show(request, "people/claim.html", None, **context)


@button()
def withdraw(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    claims.withdraw_claim(member, Claim(pk=id))
    return done(request, _("Withdrawn."), to(member, "claim"))


@page(Role.STORYTELLER)
def waiting(request: HttpRequest, member: Member) -> HttpResponse:
    found = waiting_claims(member)
    return show(request, "people/claims.html", waiting=found, lines=caution_lines(found))


@button(Role.STORYTELLER)
def decide(request: HttpRequest, member: Member) -> HttpResponse:
    fields = cleaned(DecisionForm(request.POST))
    if fields["decision"] == "confirm":
        count = claims.confirm_claims(member, fields["claims"], request.POST.get("shown"))
        message = ngettext("%d claim is confirmed.", "%d claims are confirmed.", count)
    else:
        count = claims.decline_claims(member, fields["claims"])
        message = ngettext("%d claim is declined.", "%d claims are declined.", count)
    return done(request, message % count, to(member, "claims"))
