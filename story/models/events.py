from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from chronicles.models import GameDate, Member, Record
from chronicles.models.members import new_code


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


class CalendarFeed(Record):
    """A member's private address for the calendar of games."""

    member = models.OneToOneField(Member, models.PROTECT, related_name="+")
    key = models.CharField(max_length=40, unique=True, default=new_code)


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

    def at_the_door_for(self, member: Member) -> "DoorNoteQuerySet":
        """Those that the member knows to wait. Show one through `text_for`."""
        if member.is_storyteller:
            return self.visible_to(member)
        others = Character.objects.at_the_door_for(member).exclude(player=member)
        return self.filter(models.Q(for_door=True) | models.Q(done_at=None), character__in=others)


class DoorNote(Record):
    """Something to hand over or tell her. It waits for whichever game she next comes to."""

    character = models.ForeignKey(Character, models.PROTECT, related_name="door_notes")
    text = models.TextField()
    by = models.ForeignKey(Member, models.PROTECT, related_name="+", db_index=False)
    done_at = models.DateTimeField(null=True)
    for_door = models.BooleanField(default=False)  # a helper who is no storyteller may read it

    objects = DoorNoteQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "id"]

    def text_for(self, member: Member) -> str | None:
        return self.text if self.for_door or member.is_storyteller else None


class Fee(Record):
    """The door's tick that somebody has paid for a night: a member, or a visitor with none."""

    game = models.ForeignKey(GameDate, models.CASCADE, related_name="fees", db_index=False)
    member = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    visitor = models.ForeignKey(Character, models.PROTECT, null=True, related_name="+")
    by = models.ForeignKey(Member, models.PROTECT, related_name="+", db_index=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["game", "member"], name="one_fee_a_member"),
            models.UniqueConstraint(fields=["game", "visitor"], name="one_fee_a_visitor"),
        ]
