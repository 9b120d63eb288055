"""Home's live panel: who needs a storyteller just now."""

from django.http import HttpRequest, HttpResponse

from chronicles.models import Member, Permission
from conflicts.queries.calls import with_calls
from conflicts.queries.panels import PanelData
from web.common import live
from web.night.pages.base import live_page, render_panel
from web.night.pages.narrators import open_questions

PANEL = "needed"


def _needed(member: Member, may_be_asked: bool) -> PanelData:
    if not member.is_storyteller:
        return with_calls(member, PanelData({}, watches=()))
    questions = open_questions(member) if may_be_asked else []
    return with_calls(member, PanelData({"questions": questions}))


def poll(request: HttpRequest, member: Member) -> HttpResponse:
    return live_page(request, member, PANEL, _needed(member, may_be_asked=True))


def panel(request: HttpRequest, member: Member, may_be_asked: bool) -> live.Panel | None:
    """A player has one only while she calls, so that a hall of idle phones asks for nothing."""
    data = _needed(member, may_be_asked)
    if not (data.context["calls"] or member.may(Permission.ANSWER_CALLS)):
        return None
    drawn = render_panel(member, PANEL, data)
    live.remember(request, member, data, drawn.digest)
    return drawn
