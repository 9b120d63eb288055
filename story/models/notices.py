from django.db import models
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from chronicles.models import Chronicle, Member, Record


class NoticeQuerySet(models.QuerySet["Notice"]):
    def visible_to(self, member: Member) -> "NoticeQuerySet":
        found = self.filter(chronicle_id=member.chronicle_id)
        if member.is_storyteller:
            return found
        return found.filter(pk__in=Delivery.objects.to(member).values("notice"))

    def unread_by(self, member: Member) -> "NoticeQuerySet":
        return self.filter(pk__in=Delivery.objects.to(member).filter(read_at=None).values("notice"))

    def held(self) -> "NoticeQuerySet":
        return self.filter(sent_at=None)


class Notice(Record):
    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="notices")
    by = models.ForeignKey(Member, models.PROTECT, related_name="+", db_index=False)
    text = models.TextField()
    rumour = models.BooleanField(default=False)
    truth = models.TextField(blank=True)
    source = models.TextField(blank=True)
    audience = models.JSONField(default=dict)  # the rule, which is applied when it is sent
    sent_at = models.DateTimeField(null=True)

    objects = NoticeQuerySet.as_manager()

    class Meta:
        ordering = [models.F("sent_at").desc(nulls_first=True), "id"]
        indexes = [models.Index(fields=["chronicle", "sent_at"])]

    @property
    def kind_name(self) -> str:
        return str(_("Rumour") if self.rumour else _("Notice"))


class DeliveryQuerySet(models.QuerySet["Delivery"]):
    def to(self, member: Member) -> "DeliveryQuerySet":
        """Without those that her character no longer remembers as they were."""
        hers = Character.objects.filter(player=member).order_by().values("pk")
        # With OR in place of a union, a database may walk every delivery.
        found = Delivery.objects.filter(character__in=hers).values("pk")
        found = found.union(Delivery.objects.filter(member=member).values("pk"), all=True)
        return self.filter(pk__in=found).remembered()

    def remembered(self) -> "DeliveryQuerySet":
        return self.filter(~altered_for("character", "notice"))


class Delivery(Record):
    """To a character. Only a player who has none in play gets a notice for everybody herself."""

    notice = models.ForeignKey(Notice, models.CASCADE, related_name="deliveries")
    character = models.ForeignKey(
        Character, models.PROTECT, null=True, related_name="+", db_index=False
    )
    member = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    read_at = models.DateTimeField(null=True)

    objects = DeliveryQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["character", "read_at"])]


def altered_for(character: str, about: str) -> Exists:
    """Whether a memory stands in place of a record, given the names of two of its fields."""
    return Exists(Memory.objects.filter(character=OuterRef(character), about=OuterRef(about)))


class Memory(Record):
    """What a character believes in place of something that she knew, or with no such original."""

    character = models.ForeignKey(Character, models.PROTECT, related_name="memories")
    about = models.UUIDField(null=True)  # the notice, action, effect, aim or boon
    believes = models.TextField(blank=True)  # empty if she has forgotten it
    truth = models.TextField(blank=True)
    altered_by = models.ForeignKey(Character, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)  # when she believes that it happened
    by = models.ForeignKey(Member, models.PROTECT, related_name="+", db_index=False)

    class Meta:
        ordering = ["-at", "id"]
        constraints = [models.UniqueConstraint(fields=["character", "about"], name="one_memory")]
