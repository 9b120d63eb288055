from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from chronicles.models import Chronicle, Member, Record


class Period(Record):
    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="periods")
    name = models.CharField(max_length=120)
    opens_at = models.DateTimeField()
    closes_at = models.DateTimeField()
    actions = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["-opens_at", "-created_at"]

    def __str__(self) -> str:
        return self.name

    @property
    def is_open(self) -> bool:
        return self.opens_at <= timezone.now() <= self.closes_at


class AllowanceQuerySet(models.QuerySet["Allowance"]):
    def granted(self) -> "AllowanceQuerySet":
        return self.exclude(extra_actions=0, closes_at=None)


class Allowance(Record):
    """Extra actions or a later deadline, for one character in one period."""

    period = models.ForeignKey(Period, models.PROTECT, related_name="allowances")
    character = models.ForeignKey(Character, models.PROTECT, related_name="allowances")
    extra_actions = models.PositiveSmallIntegerField(default=0)
    closes_at = models.DateTimeField(null=True, blank=True)

    objects = AllowanceQuerySet.as_manager()

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.UniqueConstraint(fields=["period", "character"], name="one_allowance")
        ]


class DowntimeActionQuerySet(models.QuerySet["DowntimeAction"]):
    def visible_to(self, member: Member) -> "DowntimeActionQuerySet":
        """A draft is its writer's alone."""
        found = self.filter(chronicle_id=member.chronicle_id)
        if not member.is_storyteller:
            found = found.filter(character__in=Character.objects.open_to(member))
        return found.filter(~models.Q(status="draft") | models.Q(by=member))

    def held(self) -> "DowntimeActionQuerySet":
        return self.filter(status=DowntimeAction.Status.HELD)

    def unsent(self) -> "DowntimeActionQuerySet":
        """Those that were withdrawn while an answer was held."""
        return self.filter(status=DowntimeAction.Status.WITHDRAWN).exclude(answer="")


class DowntimeAction(Record):
    """Anything else that a character does between games, in the player's own words."""

    class Status(models.TextChoices):
        DRAFT = "draft", _("Not submitted")
        PENDING = "pending", _("Waiting")
        HELD = "held", _("Answered, not yet released")
        ANSWERED = "answered", _("Answered")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    SUBMITTED = (Status.PENDING, Status.HELD, Status.ANSWERED)
    UNANSWERED = (Status.PENDING, Status.HELD)  # as far as the player knows

    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="downtime_actions")
    character = models.ForeignKey(Character, models.PROTECT, related_name="downtime_actions")
    period = models.ForeignKey(Period, models.PROTECT, null=True, related_name="downtime_actions")
    status = models.CharField(max_length=20, choices=Status, default=Status.DRAFT)
    text = models.TextField(blank=True)
    by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    answer = models.TextField(blank=True)
    decided_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)
    overruled = models.JSONField(default=list)  # refusal codes
    override = models.TextField(blank=True, default="")

    objects = DowntimeActionQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "id"]
        indexes = [models.Index(fields=["chronicle", "status", "created_at"])]

    def as_seen_by(self, member: Member) -> "DowntimeAction":
        """To a player an answer exists only once it is sent. Never save what this returns."""
        if member.is_storyteller or self.status == self.Status.ANSWERED:
            return self
        self.answer = ""
        if self.status == self.Status.HELD:
            self.status, self.decided_by, self.decided_at = self.Status.PENDING, None, None
        return self
