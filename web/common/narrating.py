"""Whether a request to a `narrated` page or route is a narrator's work, or her own play."""

import re
from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.http import HttpRequest
from django.urls.converters import UUIDConverter
from rest_framework.request import Request

from chronicles.models import Member
from conflicts.queries.narrating import is_narrators_work

AN_ID = re.compile(UUIDConverter.regex, re.IGNORECASE)


def _is_about_her_own(request: HttpRequest, member: Member) -> bool:
    """Whether a character of hers is in the query, or is who acts in a body sent to the API."""
    sent: list[object] = list(request.GET.values())
    if isinstance(request, Request) and isinstance(request.data, Mapping):
        sent.append(request.data.get("character"))
    ids = [x for x in sent if isinstance(x, str) and AN_ID.fullmatch(x)]
    return member.characters.filter(pk__in=ids).exists()


def narrate_if_hers(request: HttpRequest, member: Member) -> None:
    if not member.is_narrator:
        return
    asked: Any = request.resolver_match
    named = {x for x in asked.kwargs.values() if isinstance(x, UUID)} - {member.chronicle_id}
    if not named and _is_about_her_own(request, member):
        return
    if is_narrators_work(member, named):
        member.narrate()
