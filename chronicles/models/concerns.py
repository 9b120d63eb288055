"""Confidential reports. No log, search, export or message is ever told of one."""

from django.db import models

from chronicles.models.base import Record
from chronicles.models.members import Member
from chronicles.models.permissions import Permission

MAX_LENGTH = 20_000


class ConcernQuerySet(models.QuerySet["Concern"]):
    def written_by(self, member: Member) -> "ConcernQuerySet":
        return self.none() if member.viewing_as else self.filter(by=member, sealed=False)

    def sent_to(self, member: Member) -> "ConcernQuerySet":
        if not member.may(Permission.READ_SAFETY):
            return self.none()
        return self.filter(pk__in=member.readerships.values("concern"))

    def visible_to(self, member: Member) -> "ConcernQuerySet":
        return self.written_by(member) | self.sent_to(member)

    def unread_by(self, member: Member) -> "ConcernQuerySet":
        unread = member.readerships.filter(unread=True).values("concern")
        answered = self.written_by(member).filter(unread=True)
        return answered | self.sent_to(member).filter(pk__in=unread)


class Concern(Record):
    by = models.ForeignKey(Member, models.PROTECT, related_name="concerns")
    text = models.TextField(max_length=MAX_LENGTH)
    not_for = models.ManyToManyField(Member, related_name="+")
    unread = models.BooleanField(default=False)  # its writer has yet to read an answer
    # Closed to its writer's account, which somebody else's reset link has opened.
    sealed = models.BooleanField(default=False)

    objects = ConcernQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at", "id"]


class ConcernReader(Record):
    """One who held the duty when it was written, or whom its writer has let in since."""

    concern = models.ForeignKey(Concern, models.CASCADE, related_name="readers", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="readerships")
    unread = models.BooleanField(default=True)

    class Meta:
        ordering = ["created_at", "id"]
        constraints = [models.UniqueConstraint(fields=["concern", "member"], name="one_readership")]


class ConcernMessage(Record):
    concern = models.ForeignKey(Concern, models.CASCADE, related_name="messages")
    by = models.ForeignKey(Member, models.PROTECT, related_name="+", db_index=False)
    text = models.TextField(max_length=MAX_LENGTH)

    class Meta:
        ordering = ["created_at", "id"]
