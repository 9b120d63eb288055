"""Phones that work with no signal, and what they have recorded."""

from datetime import datetime

import pydantic
from django.db import models
from django.utils.translation import gettext_lazy as _

from chronicles.models import Chronicle, Member, Record
from conflicts.models import Deed
from story.models.facts import KINDS, Facts

MAX_KEY = 64  # characters, of a record's key and of a device


class Phone(Record):
    """One member's browser. No panel shows it, so it is written without the chronicle's lock."""

    member = models.ForeignKey(Member, models.PROTECT, related_name="phones")
    device = models.CharField(max_length=MAX_KEY, blank=True)  # a random id that it made itself
    took_pack_at = models.DateTimeField(null=True)
    reported_at = models.DateTimeField(null=True)
    waiting = models.PositiveIntegerField(default=0)  # the records that it then still held
    offset = models.FloatField(default=0)  # seconds by which its clock is behind the server's
    # Its last record's time: by its own clock, and as that was corrected.
    last_stamp = models.DateTimeField(null=True)
    last_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "device"], name="one_phone")]

    @property
    def heard_at(self) -> datetime | None:
        return max(filter(None, (self.took_pack_at, self.reported_at)), default=None)


class PhoneRecordQuerySet(models.QuerySet["PhoneRecord"]):
    def visible_to(self, member: Member) -> "PhoneRecordQuerySet":
        found = self.filter(chronicle_id=member.chronicle_id)
        return found if member.is_storyteller else found.filter(by=member)

    def held(self) -> "PhoneRecordQuerySet":
        return self.filter(outcome=PhoneRecord.Outcome.HELD)

    def waiting_for(self, member: Member) -> "PhoneRecordQuerySet":
        return self.visible_to(member).held() if member.is_storyteller else self.none()


class PhoneRecord(Record):
    """It is kept for good, so that its key never takes effect twice."""

    class Outcome(models.TextChoices):
        APPLIED = "applied", _("Applied")
        HELD = "held", _("Waiting for a storyteller")
        DROPPED = "dropped", _("Dropped")

    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="+", db_index=False)
    by = models.ForeignKey(Member, models.PROTECT, related_name="+", db_index=False)
    key = models.CharField(max_length=MAX_KEY)
    place = models.PositiveIntegerField(default=0)  # in its batch, for those of the same instant
    kind = models.CharField(max_length=40, blank=True)  # any, since its page may be a newer one
    at = models.DateTimeField()  # when it happened, by the server's clock
    is_timed = models.BooleanField(default=True)  # or else `at` is only when it arrived
    facts = models.JSONField(default=dict, blank=True)  # as the phone sent them
    changed = models.JSONField(default=dict, blank=True)  # a storyteller's facts, in their place
    outcome = models.CharField(max_length=20, choices=Outcome, default=Outcome.HELD)
    reason = models.TextField(blank=True)  # why it was held, in words that its maker may read
    # By the rules, which may allow it after a record that has yet to arrive.
    was_refused = models.BooleanField(default=False)
    deed = models.ForeignKey(Deed, models.PROTECT, null=True, blank=True, related_name="+")
    decided_by = models.ForeignKey(
        Member, models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    answer = models.TextField(blank=True)  # from whoever dropped it, to its maker

    objects = PhoneRecordQuerySet.as_manager()

    class Meta:
        ordering = ["at", "created_at", "place"]
        constraints = [models.UniqueConstraint(fields=["by", "key"], name="one_phone_record")]
        indexes = [
            models.Index(fields=["chronicle", "at"]),
            models.Index(fields=["chronicle", "outcome"]),
        ]

    @property
    def can_be_changed(self) -> bool:
        return self.kind in KINDS and self.kind != "tap"

    def read(self, as_sent: bool = False) -> Facts | None:
        """None if this release can make nothing of it."""
        facts = self.facts if as_sent else self.changed or self.facts
        try:
            return KINDS[self.kind].model_validate(facts)
        except (KeyError, pydantic.ValidationError):
            return None
