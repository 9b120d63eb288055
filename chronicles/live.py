"""Live panels, which poll and get 204 while nothing that their viewer may see has changed.

A write gives a new stamp to each member whom it may concern. The stamp never leaves the server: a
browser holds a digest of the panel that it shows. So a stamp that changes for a secret reason costs
one rendering, and tells nobody anything.
"""

import hashlib
import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime

from django.core.cache.backends.locmem import LocMemCache
from django.db.models import Q
from django.utils import timezone
from django.utils.safestring import SafeString

from chronicles.models import Member, Role

# Only saves work: a server that has no entry renders the panel, and comes to the same digest.
_digests = LocMemCache("live", {"TIMEOUT": 3600, "OPTIONS": {"MAX_ENTRIES": 10_000}})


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


def changed(member: Member, name: str, seen: str, draw: Callable[[], Panel]) -> Panel | None:
    """The panel, unless `seen` is its digest."""
    state = (member.pk, member.stamp, member.is_storyteller, member.chronicle.catalogue_stamp)
    key = ":".join(map(str, (name, *state)))
    digest, until = _digests.get(key, ("", None))
    if seen and seen == digest and not (until and until <= timezone.now()):
        return None
    panel = draw()
    _digests.set(key, (panel.digest, panel.until))
    return None if seen == panel.digest else panel
