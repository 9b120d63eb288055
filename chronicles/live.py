"""Live panels, which poll and get 204 while nothing that their viewer may see has changed.

A write gives a new stamp to each member whom it may concern. The stamp never leaves the server: a
browser holds a digest of the panel that it shows. So a stamp that changes for a secret reason costs
one rendering, and tells nobody anything.
"""

import hashlib
import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.cache.backends.locmem import LocMemCache
from django.db import connection
from django.db.models import Exists, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.safestring import SafeString

from chronicles.models import Member, Role
from chronicles.web.middleware import PRIVATE, Handler
from chronicles.web.pages import is_htmx

KEPT = timedelta(hours=1)
# Only saves work: a server that has no entry renders the panel, and comes to the same digest.
_digests = LocMemCache(
    "live", {"TIMEOUT": KEPT.total_seconds(), "OPTIONS": {"MAX_ENTRIES": 10_000}}
)
STATE = ("id", "stamp", "role", "playing", "left_at")


def stir(
    chronicle_id: uuid.UUID, players: Iterable[uuid.UUID | None] | None = None, staff: bool = True
) -> None:
    """Has the staff's screens look again, and those of these players. None is every player."""
    members = Member.objects.filter(chronicle_id=chronicle_id)
    if players is not None:
        roles = [Role.STORYTELLER, Role.ADMIN] if staff else []
        members = members.filter(Q(role__in=roles) | Q(pk__in=[pk for pk in players if pk]))
    members.update(stamp=uuid.uuid4())


@dataclass(frozen=True)
class Panel:
    html: SafeString
    until: datetime | None = None  # when the clock alone may change it
    news: QuerySet[Any] | None = None  # rows yet to be written, any of which may change it

    @property
    def digest(self) -> str:
        return hashlib.blake2s(self.html.encode(), digest_size=12).hexdigest()


def _key(session_key: str | None, page: str) -> str:
    return hashlib.blake2s(f"{session_key}:{page}".encode()).hexdigest()


def remember(request: HttpRequest, member: Member, panel: Panel) -> None:
    """`member` was read before the panel was drawn, so a write in between is not missed."""
    session_key = request.session.session_key
    as_they_were = Member.objects.filter(
        Exists(Session.objects.filter(pk=session_key, expire_date__gt=timezone.now() + KEPT)),
        user__password=member.user and member.user.password,
        **{name: getattr(member, name) for name in STATE},
    )
    if panel.news is not None:
        as_they_were = as_they_were.filter(~Exists(panel.news))
    # Kept as SQL, because building a query costs many times what running it does.
    query = as_they_were.values("pk").query.sql_with_params()
    _digests.set(_key(session_key, request.path), (panel.digest, panel.until, query))


def seen(request: HttpRequest) -> str:
    """The digest that a poll says it has."""
    return request.GET.get("seen", "") if is_htmx(request) else ""


def _is_unchanged(request: HttpRequest) -> bool:
    """False may only mean that this server has yet to look."""
    key = _key(request.COOKIES.get(settings.SESSION_COOKIE_NAME), request.path)
    digest, until, query = _digests.get(key, (None, None, None))
    if seen(request) != digest or (until and until <= timezone.now()):
        return False
    with connection.cursor() as cursor:
        cursor.execute(*query)
        return bool(cursor.fetchall())


def unchanged_polls(handler: Handler) -> Handler:
    """Most of a game night's requests. They are answered in one query, before any other work."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method == "GET" and seen(request) and _is_unchanged(request):
            return HttpResponse(status=204, headers={"Cache-Control": PRIVATE})
        return handler(request)

    return middleware
