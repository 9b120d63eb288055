from collections.abc import Collection, Iterator

from django.db import models
from django.utils import timezone

from chronicles.models import Member, Permission
from chronicles.models.watched import WatchedQuerySet
from conflicts.models.deeds import NightRecord
from conflicts.models.scenes import Scene

MAX_LENGTH = 200
ANY_CALL = "calls"  # the key that those who answer calls watch


class CallQuerySet(WatchedQuerySet["Call"]):
    def visible_to(self, member: Member) -> "CallQuerySet":
        hers = models.Q(by=member)
        if member.may(Permission.ANSWER_CALLS):
            hers |= models.Q(taken_by=None) | models.Q(taken_by=member)
        return self.open_in(member).filter(hers)

    def open_in(self, member: Member) -> "CallQuerySet":
        found = self.filter(chronicle_id=member.chronicle_id, lapses_at__gt=timezone.now())
        return found.filter(by__left_at=None, by__user__isnull=False)


class Call(NightRecord):
    """“I need a storyteller”. It names the member, and never a character, who may be hidden."""

    by = models.OneToOneField(Member, models.PROTECT, related_name="+")
    where = models.CharField(max_length=MAX_LENGTH, blank=True)
    scene = models.ForeignKey(Scene, models.SET_NULL, null=True, blank=True, related_name="+")
    taken_by = models.ForeignKey(Member, models.PROTECT, null=True, blank=True, related_name="+")
    lapses_at = models.DateTimeField()

    objects = CallQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "id"]

    def touches(self, fields: Collection[str] | None) -> Iterator[object]:
        yield ANY_CALL
        yield self.by_id
