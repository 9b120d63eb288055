from typing import Any

from django.db import models
from django.db.models import OuterRef
from django.utils.translation import gettext_lazy as _

from characters.models import Character, Memory
from characters.models.memory import NOT_FORGOTTEN, Alterable, with_beliefs
from chronicles.models import Chronicle, Member, Record


class NoticeQuerySet(models.QuerySet["Notice"]):
    def visible_to(self, member: Member) -> "NoticeQuerySet":
        found = self.filter(chronicle_id=member.chronicle_id)
        if member.is_storyteller:
            return found
        return found.heard_by(member)

    def heard_by(self, member: Member) -> "NoticeQuerySet":
        deliveries = Delivery.objects.to(member)
        # What one of her characters has forgotten, another may still know.
        beliefs = Memory.objects.of(member).in_place_of().exclude(believes="")
        return with_beliefs(self.filter(pk__in=deliveries.values("notice")), beliefs)

    def held(self) -> "NoticeQuerySet":
        return self.filter(sent_at=None)


class Notice(Alterable, Record):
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
        indexes = [
            models.Index(fields=["chronicle", "sent_at"]),
            models.Index(fields=["chronicle", "created_at"]),
        ]

    def as_believed(self, belief: str) -> dict[str, Any]:
        return {"text": belief}

    @property
    def kind_name(self) -> str:
        return str(_("Rumour") if self.rumour else _("Notice"))


class DeliveryQuerySet(models.QuerySet["Delivery"]):
    def to(self, member: Member) -> "DeliveryQuerySet":
        """Without those that her character has forgotten."""
        # With OR in place of a union, a database may walk every delivery.
        found = Delivery.objects.filter(character__in=member.character_ids).values("pk")
        found = found.union(Delivery.objects.filter(member=member).values("pk"), all=True)
        return self.filter(pk__in=found).remembered()

    def remembered(self) -> "DeliveryQuerySet":
        memories = Memory.objects.filter(character=OuterRef("character")).in_place_of("notice")
        return with_beliefs(self, memories).filter(NOT_FORGOTTEN)


class Delivery(Alterable, Record):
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

    def as_believed(self, belief: str) -> dict[str, Any]:
        self.notice.belief = belief
        return {}
