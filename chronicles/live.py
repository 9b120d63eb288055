"""Live panels, which poll and get 204 while nothing that their viewer may see has changed.

A write gives a new stamp to each member whom it may concern. The stamp never leaves the server: a
browser holds a digest of the panel that it shows. So a stamp that changes for a secret reason costs
one rendering, and tells nobody anything.
"""

import hashlib
import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.core.cache.backends.locmem import LocMemCache
from django.db.models import Q
from django.utils import timezone
from django.utils.safestring import SafeString

from chronicles.models import Member, Role

# Only saves work: a server that has no entry renders the panel, and comes to the same digest.
_digests = LocMemCache("live", {"TIMEOUT": 3600, "OPTIONS": {"MAX_ENTRIES": 10_000}})
STATE = ("id", "stamp", "role", "playing", "left_at")


def stir(chronicle_id: uuid.UUID, players: Iterable[uuid.UUID | None] | None = None) -> None:
    """Has the staff's screens look again, and those of these players. None is every player."""
    members = Member.objects.filter(chronicle_id=chronicle_id)
    if players is not None:
        staff = Q(role__in=[Role.STORYTELLER, Role.ADMIN])
        members = members.filter(staff | Q(pk__in=[pk for pk in players if pk]))
    members.update(stamp=uuid.uuid4())


@dataclass(frozen=True)
class Panel:
    html: SafeString
    until: datetime | None = None  # when the clock alone may change it

    @property
    def digest(self) -> str:
        return hashlib.blake2s(self.html.encode(), digest_size=12).hexdigest()


def _key(page: str, *state: object) -> str:
    return hashlib.blake2s(":".join(map(str, (page, *state))).encode()).hexdigest()


def is_unchanged(user_id: object, chronicle_id: uuid.UUID, page: str, seen: str) -> bool:
    """One small query. False may only mean that this server has yet to look."""
    members = Member.objects.filter(user=user_id, chronicle=chronicle_id)  # type: ignore[misc]
    for state in members.values_list(*STATE):
        digest, until = _digests.get(_key(page, *state), ("", None))
        return bool(digest) and seen == digest and not (until and until <= timezone.now())
    return False


def remember(member: Member, page: str, panel: Panel) -> None:
    """`member` was read before the panel was drawn, so a write in between is not missed."""
    _digests.set(_key(page, *(getattr(member, x) for x in STATE)), (panel.digest, panel.until))
