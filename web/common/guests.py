"""A guest whose visit is over keeps her own sheet. The rest of the chronicle is the club's."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from chronicles.models import Member
from web.common.safety import is_for_safety

VISIT_OVER = _("Your visit is over. To play here again, or to join the club, ask a storyteller.")
OPEN = {"home", "more", "manual", "chapter"}  # Home leads to her sheet, and More to her account
OF_A_SHEET = {"sheet", "sheet-panel", "portrait", "export-character", "api:characters-detail"}


def turn_away_past_guest(request: HttpRequest, member: Member) -> None:
    if not member.is_past_guest:
        return
    asked = request.resolver_match
    if is_for_safety(request):  # what troubled her on her visit may take a while to tell
        return
    if asked and request.method in ("GET", "HEAD"):
        if asked.view_name in OPEN:
            return
        if asked.view_name in OF_A_SHEET and member.characters.filter(pk=asked.kwargs["id"]):
            return
    raise PermissionDenied(VISIT_OVER)
