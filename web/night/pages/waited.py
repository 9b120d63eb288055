"""A tap that waited on a phone for signal counts from when it was made, as a record does."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import unquote
from uuid import UUID, uuid4

from django.contrib import messages
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.models import Member
from conflicts.models.deeds import PROMPTLY
from conflicts.queries.situation import has_left_play_since
from conflicts.services.backdating import night_has_ended
from story.models import PhoneRecord
from story.models.facts import MAX_TAP_WORDS
from story.services.records import take_in_tap
from web.common.once import UNUSED_KEY
from web.common.parsing import UNSTORABLE


def _tapped_at(request: HttpRequest) -> datetime | None:
    """`static/send.js` says for how many seconds it has waited."""
    seconds = request.headers.get("X-Waited", "")
    if request.method != "POST" or not (seconds.isdecimal() and len(seconds) < 9):
        return None
    waited = timedelta(seconds=int(seconds))
    return timezone.now() - waited if waited >= PROMPTLY else None


def _take_in(
    request: HttpRequest, member: Member, kind: str, at: datetime, facts: dict[str, Any]
) -> None:
    once = request.META.get(UNUSED_KEY)
    record = take_in_tap(member, once.digest if once else uuid4().hex, kind, at, facts)
    if record.outcome == PhoneRecord.Outcome.HELD:
        message = _("A tap that waited for signal has gone to a storyteller to decide. %(why)s")
        messages.warning(request, message % {"why": record.reason})


def went_as_record(request: HttpRequest, member: Member, kind: str, /, **facts: object) -> bool:
    """For a tap that has a kind of record. If it has waited, it has now been dealt with."""
    if at := _tapped_at(request):
        as_text = {name: UNSTORABLE.sub("", str(x)) for name, x in facts.items()}
        _take_in(request, member, kind, at, as_text)
    return bool(at)


def came_too_late(request: HttpRequest, member: Member, ids: Iterable[UUID]) -> bool:
    """For any other. If it meets a death or an ended night, its words have gone on the list."""
    if not (at := _tapped_at(request)):
        return False
    named = list(Character.objects.open_to(member).filter(pk__in=list(ids)))
    if not (night_has_ended(member, at) or any(has_left_play_since(x, at) for x in named)):
        return False
    words = UNSTORABLE.sub("", unquote(request.headers.get("X-Words", "")))[:MAX_TAP_WORDS]
    _take_in(request, member, "tap", at, {"words": words, "characters": [str(x.pk) for x in named]})
    return True
