"""Which requests are a narrator's work. To every other page and route she is a player."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest

from chronicles.models import Member
from conflicts.queries.narrating import is_narrators_work

GAME_NIGHT = "web.night."
# These are about her own characters, whatever else she is doing.
AS_A_PLAYER = {"join-scene", "api:scenes-join", "sheet-panel", "status"}


def narrate_if_hers(request: HttpRequest, member: Member) -> None:
    if not member.is_narrator:
        return
    asked: Any = request.resolver_match
    if not asked.func.__module__.startswith(GAME_NIGHT) or asked.view_name in AS_A_PLAYER:
        return
    named = {x for x in asked.kwargs.values() if isinstance(x, UUID)} - {member.chronicle_id}
    if is_narrators_work(member, named):
        member.narrate()
