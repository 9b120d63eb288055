"""For whoever runs the site."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from chronicles.models import User
from chronicles.queries.names import named
from chronicles.services import accounts
from web.accounts.forms.accounts import ProofForm
from web.common.pages import done, posted, public_url, show, signed_in
from web.common.paging import paged


@signed_in
def site_accounts(request: HttpRequest, user: User) -> HttpResponse:
    accounts.require_operator(user)
    found = User.objects.filter(named(User.objects.all(), "handle", request.GET.get("q", "")))
    return show(request, "accounts/site.html", accounts=paged(request, found.order_by("handle")))


@signed_in
@require_POST
def allow_chronicles(request: HttpRequest, user: User, id: UUID) -> HttpResponse:
    accounts.require_operator(user)
    other = get_object_or_404(User, pk=id)
    accounts.allow_chronicles(user, other, request.POST.get("allowed") == "yes")
    return done(request, _("Saved."), reverse("site-accounts"))


@signed_in
def share_site(request: HttpRequest, user: User, id: UUID) -> HttpResponse:
    accounts.require_operator(user)
    other = get_object_or_404(User, pk=id)
    form = ProofForm(posted(request), user)
    if form.is_valid():
        with form.catching():
            accounts.share_site(user, other, **form.cleaned_data)
            return done(request, _("Saved."), reverse("site-accounts"))
    return show(request, "accounts/share_site.html", form=form, who=other)


@signed_in
def site_reset_link(request: HttpRequest, user: User, id: UUID) -> HttpResponse:
    accounts.require_operator(user)
    other = get_object_or_404(User, pk=id)
    form = ProofForm(posted(request), user)
    if form.is_valid():
        with form.catching():
            path = accounts.operator_reset_link(user, other, **form.cleaned_data)
            link = public_url(request, path)
            return show(request, "accounts/reset_link.html", 200, link=link, who=other)
    return show(request, "accounts/reset_operator.html", form=form, who=other)
