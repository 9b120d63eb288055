"""Live panels, which poll and get 204 while nothing that their viewer may see has changed.

A panel watches keys, mostly the ids of what it shows, and is redrawn after a `Change` to one. Keys
never leave the server: a browser holds only a digest of its panel. So a change that is secret from
the viewer costs one rendering, and tells them nothing.
"""

import hashlib
import re
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.conf import settings
from django.core.cache import caches
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.safestring import SafeString

from chronicles.models import Member
from chronicles.models.members import RIGHTS
from chronicles.models.watched import KEPT
from conflicts.queries.panels import PanelData
from web.common.middleware import PRIVATE, Handler
from web.common.pages import is_htmx

# No row means that the viewer has lost their session, or chosen another language. This is plain SQL
# because it answers most of a game night's requests, and the ORM takes longer to build than run it.
CHANGES_SINCE = f"""
    SELECT c.id, c.keys, {", ".join(f"m.{field}" for field in RIGHTS)}
    FROM chronicles_member m
    JOIN chronicles_user u ON u.id = m.user_id
    JOIN django_session s ON s.session_key = %s AND s.expire_date > %s
    LEFT JOIN chronicles_change c ON c.chronicle_id = m.chronicle_id AND c.id > %s
    WHERE m.id = %s AND u.password = %s AND u.language = %s
"""
# What `{% once %}` writes is new at every rendering, so it is no part of a digest.
FORM_KEYS = re.compile(r'<input type="hidden" name="(?:csrfmiddlewaretoken|once)" value="\w+">')
# The cache only saves work: a server with no entry renders the panel, and comes to the same digest.
CACHE_TIMEOUT = KEPT.seconds / 2


class Panel(SafeString):
    @property
    def digest(self) -> str:
        return hashlib.blake2s(FORM_KEYS.sub("", self).encode(), digest_size=12).hexdigest()


@dataclass(frozen=True)
class RenderedPanel:
    """What a server remembers of the panel that it last drew for a browser."""

    digest: str
    until: datetime | None
    keys: set[str] | None
    last_change: int
    viewer: tuple[Any, ...]
    rights: tuple[object, ...]


def _cache_key(session_key: str | None, request: HttpRequest) -> str:
    languages = request.META.get("HTTP_ACCEPT_LANGUAGE")
    return hashlib.blake2s(f"{session_key}:{request.path}:{languages}".encode()).hexdigest()


def remember(request: HttpRequest, member: Member, data: PanelData, digest: str) -> None:
    """`member` was read before the panel was drawn, so a write in between is not missed."""
    keys = None if data.watches is None else {*map(str, (member.chronicle_id, *data.watches))}
    user = member.user
    viewer = (member.pk.hex, user and user.password, user and user.language)
    rendered = RenderedPanel(
        digest, data.until, keys, member.chronicle.last_change, viewer, member.rights
    )
    caches["panels"].set(_cache_key(request.session.session_key, request), rendered, CACHE_TIMEOUT)


def seen(request: HttpRequest) -> str:
    """The digest that a poll says it has."""
    return request.GET.get("seen", "") if is_htmx(request) else ""


def _is_unchanged(request: HttpRequest) -> bool:
    """False may only mean that this server has yet to look."""
    session_key = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
    key = _cache_key(session_key, request)
    rendered = caches["panels"].get(key)
    if not rendered or seen(request) != rendered.digest:
        return False
    now = timezone.now()
    if rendered.until and rendered.until <= now:
        return False
    with connection.cursor() as cursor:
        facts = [session_key, now, rendered.last_change, *rendered.viewer]
        cursor.execute(CHANGES_SINCE, facts)
        rows = cursor.fetchall()
    if not rows or rows[0][2:] != rendered.rights:
        return False
    changes = {id: keys.split() for id, keys, *_rights in rows if id}
    if any(rendered.keys is None or rendered.keys & {*x} for x in changes.values()):
        return False
    if changes:
        caches["panels"].set(key, replace(rendered, last_change=max(changes)), CACHE_TIMEOUT)
    return True


def unchanged_polls(handler: Handler) -> Handler:
    """Answers an unchanged poll with 204 in one query, before any other work."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method == "GET" and seen(request) and _is_unchanged(request):
            return HttpResponse(status=204, headers={"Cache-Control": PRIVATE})
        return handler(request)

    return middleware
