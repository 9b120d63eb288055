"""A member's own record, apart from her characters, and who has held the safety duty."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from chronicles.models.base import Record
from chronicles.models.members import Member
from chronicles.models.permissions import Permission

MAX_LIMITS = 50  # of each kind
MAX_LIMIT_LENGTH = 2000
MAX_CONTACT_LENGTH = 300


class Acceptance(Record):
    """The club's conduct as it stood when she last accepted it."""

    member = models.OneToOneField(Member, models.CASCADE, related_name="acceptance")
    text = models.TextField()


class SafetyRecordQuerySet(models.QuerySet["SafetyRecord"]):
    def visible_to(self, member: Member) -> "SafetyRecordQuerySet":
        """Those whose limits she reads, with the member's name. Her own comes by `record_of`."""
        readable = models.Q(pk__in=[])
        if member.may(Permission.READ_SAFETY):
            readable |= models.Q(read_by_safety=True)
        if member.is_storyteller:
            readable |= models.Q(pk__in=member.shared_records.values("pk"))
        found = self.filter(readable, member__chronicle=member.chronicle_id, member__left_at=None)
        return found.exclude(member=member, sealed=True)


class SafetyRecord(Record):
    member = models.OneToOneField(Member, models.CASCADE, related_name="safety_record")
    lines = models.JSONField(default=list, blank=True)  # what must not come up at all
    veils = models.JSONField(default=list, blank=True)  # what may happen, but is not played out
    emergency_contact = models.CharField(max_length=MAX_CONTACT_LENGTH, blank=True)
    on_club_list = models.BooleanField(default=True)
    read_by_safety = models.BooleanField(default=True)
    shared_with = models.ManyToManyField(Member, related_name="shared_records")
    # Closed to her own account, which somebody else's reset link has opened.
    sealed = models.BooleanField(default=False)

    objects = SafetyRecordQuerySet.as_manager()


class SafetyChange(Record):
    """Every member is shown these."""

    class Kind(models.TextChoices):
        GIVEN = "given", _("%(who)s was given the safety duty by %(by)s.")
        ENDED = "ended", _("%(who)s no longer has the safety duty.")
        RESET = (
            "reset",
            _("%(who)s lost the safety duty, because a link from an admin reset their password."),
        )

    member = models.ForeignKey(Member, models.PROTECT, related_name="+")
    by = models.ForeignKey(Member, models.PROTECT, related_name="+", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)

    class Meta:
        ordering = ["-created_at", "id"]

    def __str__(self) -> str:
        return self.get_kind_display() % {"who": self.member, "by": self.by}
