"""“View as”: an admin's browser shows a chronicle's pages as a player with one duty gets them."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from chronicles.models import Duty, Member
from chronicles.models.members import ONLY_LOOKING

SWITCH = "view-as"


def _key(member: Member) -> str:
    return f"view-as:{member.pk}"


def start_viewing(request: HttpRequest, member: Member, duty: Duty) -> None:
    request.session[_key(member)] = duty.value


def stop_viewing(request: HttpRequest, member: Member) -> None:
    request.session.pop(_key(member), None)


def view_as_chosen(request: HttpRequest, member: Member) -> None:
    if not (duty := request.session.get(_key(member))):
        return
    if not member.is_admin:
        stop_viewing(request, member)
        return
    if request.resolver_match and request.resolver_match.view_name == SWITCH:
        return
    if request.method not in ("GET", "HEAD"):
        raise PermissionDenied(ONLY_LOOKING)
    member.view_as(Duty(duty))
