from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from chronicles.models import GameDate, Member, Record


class OwnQuerySet(models.QuerySet[Any]):
    def visible_to(self, member: Member) -> "OwnQuerySet":
        """Staff read everybody's, and a player her own."""
        found = self.filter(game__chronicle_id=member.chronicle_id).select_related("member__user")
        return found if member.is_storyteller else found.filter(member=member)


class Rsvp(Record):
    class Answer(models.TextChoices):
        YES = "yes", _("Coming")
        MAYBE = "maybe", _("Maybe")
        NO = "no", _("Not coming")

    game = models.ForeignKey(GameDate, models.CASCADE, related_name="rsvps", db_index=False)
    member = models.ForeignKey(Member, models.PROTECT, related_name="+")
    answer = models.CharField(max_length=10, choices=Answer)

    objects = OwnQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "id"]
        constraints = [models.UniqueConstraint(fields=["game", "member"], name="one_rsvp")]


class Report(Record):
    """What a player tells the storytellers of her night."""

    game = models.ForeignKey(GameDate, models.PROTECT, related_name="reports", db_index=False)
    member = models.ForeignKey(Member, models.PROTECT, related_name="+")
    text = models.TextField()

    objects = OwnQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "id"]
        constraints = [models.UniqueConstraint(fields=["game", "member"], name="one_report")]


class DoorNoteQuerySet(models.QuerySet["DoorNote"]):
    def visible_to(self, member: Member) -> "DoorNoteQuerySet":
        found = self.filter(character__chronicle_id=member.chronicle_id)
        return found if member.is_storyteller else found.none()


class DoorNote(Record):
    """Something to hand over or tell her. It waits for whichever game she next comes to."""

    character = models.ForeignKey(Character, models.PROTECT, related_name="door_notes")
    text = models.TextField()
    by = models.ForeignKey(Member, models.PROTECT, related_name="+", db_index=False)
    done_at = models.DateTimeField(null=True)

    objects = DoorNoteQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "id"]
