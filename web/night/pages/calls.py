from collections.abc import Callable
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from chronicles.models import Member, Permission, Role
from conflicts.models import Call
from conflicts.services import calls
from web.common.pages import View, back, button, cleaned, done
from web.night.forms.calls import CallForm
from web.night.pages.base import tap


@tap()
def call(request: HttpRequest, member: Member) -> None:
    calls.call_storyteller(member, **cleaned(CallForm(request.POST)))


def _on_call(change: Callable[[Member, Call], object], role: str) -> View:
    """Calls come and go by the minute, so a tap on one that has gone is no error."""

    def view(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
        try:
            change(member, Call(pk=id))
        except Http404:
            return done(request, _("That call is over."), back(request, member))
        return done(request, "", back(request, member))

    return button(role)(view)


take = _on_call(calls.take_call, Permission.ANSWER_CALLS)
give_back = _on_call(calls.give_back, Permission.ANSWER_CALLS)
close = _on_call(calls.close_call, Role.PLAYER)
