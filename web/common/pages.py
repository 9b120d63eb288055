"""Pages are plain functions. A POST that works redirects; one that fails shows its form again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import wraps
from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render
from django.urls import URLPattern, URLResolver, reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, reselect, reswap, retarget

from chronicles.core.errors import Conflict, Refused, Throttled
from chronicles.core.links import to
from chronicles.core.services import locked
from chronicles.models import Member, Role, User
from chronicles.queries.members import member_or_404
from web.common import ACCOUNT_ID
from web.common.guests import turn_away_past_guest
from web.common.narrating import narrate_if_hers
from web.common.viewing import view_as_chosen

Urls = list[URLPattern | URLResolver]
View = Callable[..., HttpResponse]


def is_htmx(request: HttpRequest) -> bool:
    return "HTTP_HX_REQUEST" in request.META  # `headers` would copy them all, for every poll


def signed_in(view: View) -> View:
    """The view gets `(request, user, ...)`."""

    @wraps(view)
    def checked(request: HttpRequest, **path: Any) -> HttpResponse:
        if request.user.is_authenticated:
            request.META[ACCOUNT_ID] = request.user.pk
            return view(request, request.user, **path)
        if is_htmx(request):  # htmx would swap the sign-in page into a panel
            return HttpResponseClientRedirect(reverse("sign-in"))
        return redirect_to_login(request.get_full_path())

    return checked


def page(
    role: str = Role.PLAYER, edits: bool = False, narrated: bool = False
) -> Callable[[View], View]:
    """A chronicle's page, shown in its time zone. The view gets `(request, member, ...)`.

    With `edits`, a POST holds the chronicle's lock from before it reads the record.
    A narrator is a player on it, unless it is `narrated`.
    """

    def decorate(view: View) -> View:
        @signed_in
        @wraps(view)
        def entered(request: HttpRequest, user: User, chronicle_id: UUID, **path: Any) -> Any:
            member = member_or_404(user, chronicle_id)
            view_as_chosen(request, member)
            if narrated:
                narrate_if_hers(request, member)
            member.require(role)
            turn_away_past_guest(request, member)
            request.member = member  # type: ignore[attr-defined]
            lock = locked(member) if edits and request.method == "POST" else nullcontext()
            try:
                with timezone.override(member.chronicle.zone), lock:
                    return view(request, member, **path)
            except Conflict as error:  # a view with typing to keep catches this itself
                if request.method != "POST":
                    raise
                messages.error(request, str(error))
                return HttpResponseRedirect(request.get_full_path())

        return entered

    return decorate


def button(role: str = Role.PLAYER, narrated: bool = False) -> Callable[[View], View]:
    """A POST with no form page of its own. A refusal gets a page that offers to overrule it."""

    def decorate(view: View) -> View:
        @page(role, narrated=narrated)
        @require_POST
        @wraps(view)
        def pressed(request: HttpRequest, member: Member, **path: Any) -> HttpResponse:
            try:
                return view(request, member, **path)
            except Refused as refused:
                return _refusal_page(request, member, refused)
            except (Conflict, Throttled) as error:
                messages.error(request, str(error))
            except ValidationError as error:
                messages.error(request, " ".join(error.messages))
            return HttpResponseRedirect(back(request, member))

        return pressed

    return decorate


def _refusal_page(request: HttpRequest, member: Member, refused: Refused) -> HttpResponse:
    own = ("csrfmiddlewaretoken", "once", "next", "override")
    sent = [(k, v) for k, values in request.POST.lists() for v in values if k not in own]
    context = {"refusals": refused.refusals, "sent": sent, "back": back(request, member)}
    response = show(request, "refused.html", status=422, **context)
    # The button may have asked htmx for one row, and this is a whole page.
    return reswap(reselect(retarget(response, "#main"), "#main"), "outerHTML")


def show(
    request: HttpRequest, template: str, status: int | None = None, **context: Any
) -> HttpResponse:
    context.setdefault("member", getattr(request, "member", None))
    status = status or (400 if request.method == "POST" else 200)
    return render(request, template, context, status=status)


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def cleaned(form: forms.Form) -> dict[str, Any]:
    """For a button's few fields, whose faults are shown as a message."""
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    return form.cleaned_data


@contextmanager
def unless_gone() -> Iterator[None]:
    """For a button on something that may have been withdrawn since its page was drawn."""
    try:
        yield
    except Http404:
        raise Conflict(_("That is no longer there.")) from None


def back(request: HttpRequest, member: Member) -> str:
    asked = request.POST.get("next") or request.headers.get("Referer", "")
    safe = url_has_allowed_host_and_scheme(asked, request.get_host()) and asked.isprintable()
    return asked if safe else to(member, "home")


def done(request: HttpRequest, message: str, url: str) -> HttpResponse:
    if message:
        messages.success(request, message)
    return HttpResponseRedirect(url)


def public_url(request: HttpRequest, path: str) -> str:
    """A link that works on somebody else's phone."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
