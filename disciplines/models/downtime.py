from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from characters.models import Character, Memory
from characters.models.memory import Alterable, with_beliefs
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
            found = found.filter(character__in=Character.objects.open_to(member)).as_believed()
        return found.filter(~models.Q(status="draft") | models.Q(by=member))

    def as_believed(self) -> "DowntimeActionQuerySet":
        """With each answer as its character remembers it. A forgotten one is empty."""
        hers = Memory.objects.filter(character=models.OuterRef("character"))
        return with_beliefs(self, hers.in_place_of())

    def submitted_to(self, member: Member) -> "DowntimeActionQuerySet":
        return self.visible_to(member).exclude(status=DowntimeAction.Status.DRAFT)

    def held(self) -> "DowntimeActionQuerySet":
        return self.filter(status=DowntimeAction.Status.HELD)

    def unsent(self) -> "DowntimeActionQuerySet":
        """Those that were withdrawn while an answer was held."""
        return self.filter(status=DowntimeAction.Status.WITHDRAWN).exclude(answer="")


class DowntimeAction(Alterable, Record):
    """Anything else that a character does between games, in the player's own words."""

    class Status(models.TextChoices):
        DRAFT = "draft", _("Not submitted")
        PENDING = "pending", _("Waiting")
        HELD = "held", _("Answered, not yet sent")
        ANSWERED = "answered", _("Answered")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    class Reader(models.TextChoices):
        PLAYER = "player"
        STAFF = "staff"

    SUBMITTED = (Status.PENDING, Status.HELD, Status.ANSWERED)
    UNANSWERED = (Status.PENDING, Status.HELD)  # as far as the player knows

    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="downtime_actions")
    character = models.ForeignKey(
        Character, models.PROTECT, related_name="downtime_actions", db_index=False
    )
    period = models.ForeignKey(Period, models.PROTECT, null=True, related_name="downtime_actions")
    status = models.CharField(max_length=20, choices=Status, default=Status.DRAFT)
    text = models.TextField(blank=True)
    by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    answer = models.TextField(blank=True)
    decided_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)
    overruled = models.JSONField(default=list)  # refusal codes
    override = models.TextField(blank=True, default="")

    kind = models.CharField(max_length=40, blank=True, default="")  # from the house rules' list
    target = models.ForeignKey(Character, models.PROTECT, null=True, related_name="+")
    subject = models.CharField(max_length=120, blank=True, default="")  # a target with no sheet
    backgrounds = models.JSONField(default=dict, blank=True)  # the dots spent, by trait
    assigned_to = models.ForeignKey(
        Member, models.PROTECT, null=True, related_name="+", db_index=False
    )
    unread_by = models.CharField(
        max_length=10, choices=Reader, blank=True, default=""
    )  # its thread
    objects = DowntimeActionQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "id"]
        indexes = [
            models.Index(fields=["chronicle", "status", "created_at"]),
            models.Index(fields=["chronicle", "unread_by"]),
            models.Index(fields=["chronicle", "created_at"]),
            models.Index(fields=["chronicle", "period", "status"]),
            models.Index(fields=["character", "status", "decided_at"]),
            models.Index(fields=["character", "period", "status"]),
        ]

    def as_believed(self, belief: str) -> dict[str, Any]:
        return {"answer": belief}

    def reader(self, member: Member) -> str:
        """A storyteller is a player in the thread of her own character."""
        staff = member.is_storyteller and not self.character.is_played_by(member)
        return self.Reader.STAFF if staff else self.Reader.PLAYER

    def as_seen_by(self, member: Member) -> "DowntimeAction":
        """To a player an answer exists only once it is sent. Never save what this returns."""
        if member.is_storyteller or self.status == self.Status.ANSWERED:
            return self
        self.answer = ""
        if self.status == self.Status.HELD:
            # A death withdraws the others, so one that still waited would give its answer away.
            is_in_play = self.character.is_active
            self.status = self.Status.PENDING if is_in_play else self.Status.WITHDRAWN
            self.decided_by = None
            self.decided_at = None
        return self


class HelpQuerySet(models.QuerySet["Help"]):
    def asked_of(self, member: Member) -> "HelpQuerySet":
        """Nobody is asked before the action is submitted."""
        mine = Character.objects.open_to(member)
        return self.filter(character__in=mine, action__status__in=DowntimeAction.SUBMITTED)

    def given(self) -> "HelpQuerySet":
        return self.filter(status=Help.Status.AGREED, action__status__in=DowntimeAction.SUBMITTED)


class Help(Record):
    """A helper reads the action's kind and text, and neither its target, thread nor answer."""

    class Status(models.TextChoices):
        ASKED = "asked", _("Asked")
        AGREED = "agreed", _("Agreed")
        DECLINED = "declined", _("Declined")

    action = models.ForeignKey(DowntimeAction, models.CASCADE, related_name="helpers")
    character = models.ForeignKey(Character, models.PROTECT, related_name="+")
    status = models.CharField(max_length=20, choices=Status, default=Status.ASKED)

    objects = HelpQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "id"]


class CommentQuerySet(models.QuerySet["Comment"]):
    def visible_to(self, member: Member) -> "CommentQuerySet":
        """Of an action that the member can see."""
        found = self.select_related("by__user")
        return found if member.is_storyteller else found.filter(staff_only=False).remembered()

    def remembered(self) -> "CommentQuerySet":
        """What was said between an answer and its altering was said of the true answer."""
        hers = Memory.objects.filter(character=models.OuterRef("action__character"))
        altered_later = hers.in_place_of("action").filter(
            created_at__gt=models.OuterRef("created_at")
        )
        after_answer = models.Q(created_at__gte=models.F("action__decided_at"))
        return self.exclude(models.Exists(altered_later) & after_answer)


class Comment(Record):
    action = models.ForeignKey(DowntimeAction, models.PROTECT, related_name="comments")
    by = models.ForeignKey(Member, models.PROTECT, related_name="+", db_index=False)
    from_staff = models.BooleanField()
    text = models.TextField()
    staff_only = models.BooleanField(default=False)

    objects = CommentQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "id"]
