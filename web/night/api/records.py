"""What phones recorded with no signal."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from rest_framework import serializers as s
from rest_framework.request import Request

from chronicles.core.moments import A_WEEK
from chronicles.models import Member, Role
from story import models
from story.models.facts import KINDS
from story.models.phones import MAX_KEY
from story.queries.phones import unreported
from story.queries.records import reason_for_maker, worded
from story.services import records
from web.common.api import SiteViewSet, extra_route, lists, retrieves, route
from web.common.parsing import MendingJSONParser
from web.common.serializers import Batched, Moment, Reason, Serializer
from web.night.api.base import NightViewSet

OUTCOMES = models.PhoneRecord.Outcome.values


class Sent(Serializer):
    """Only a bad `key` is an error. Whatever else cannot be read is held for a storyteller."""

    key = s.CharField(max_length=MAX_KEY, help_text="Random. A key takes effect once, for good.")
    kind = s.CharField(required=False, max_length=40, help_text=f"One of: {', '.join(KINDS)}.")
    at = Moment(required=False, help_text="By the phone’s own clock.")
    offset = s.FloatField(
        required=False, help_text="The last `offset` that the phone knew as it made this."
    )
    facts = s.JSONField(required=False)

    def to_internal_value(self, data: Any) -> Any:
        try:
            return super().to_internal_value(data)
        except s.ValidationError as error:
            if "key" in error.detail or not isinstance(data, dict):
                raise
            return super().to_internal_value(
                {name: x for name, x in data.items() if name not in error.detail}
            )

    def validate(self, attrs: dict[str, Any]) -> records.Sent:
        return records.Sent(**attrs)


class Batch(Serializer):
    device = s.CharField(
        required=False, allow_blank=True, max_length=MAX_KEY, help_text="A random id of its own."
    )
    sent_at = s.DateTimeField(required=False, help_text="By the phone’s own clock.")
    waiting = s.IntegerField(
        required=False, min_value=0, max_value=1_000_000, help_text="Those it holds besides these."
    )
    records = s.ListField(child=Sent(), required=False, max_length=records.MAX_BATCH)


class RecordOutcome(Serializer):
    key = s.CharField()
    outcome = s.ChoiceField(OUTCOMES)
    reason = s.SerializerMethodField()

    def get_reason(self, record: models.PhoneRecord) -> str:
        return reason_for_maker(record)


class BatchOutcome(Serializer):
    now = s.DateTimeField()
    offset = s.FloatField(help_text="Seconds by which the phone’s clock is behind the server’s.")
    records = RecordOutcome(many=True)


class ComingBack(NightViewSet):
    @extra_route("post", Batch, BatchOutcome, detail=False, parsers=[MendingJSONParser])
    def records(self, **batch: Any) -> dict[str, Any]:
        """Applies them in order of time. An empty batch says that this phone has reported."""
        phone, stored = records.take_in(self.member, **batch)
        return {"now": timezone.now(), "offset": phone.offset, "records": stored}

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """The usual one would turn away the records of somebody who was removed this week."""
        SiteViewSet.initial(self, request, *args, **kwargs)
        lately = Q(left_at=None) | Q(left_at__gt=timezone.now() - A_WEEK)
        ever = Member.objects.filter(lately).select_related("chronicle", "user")
        self.member = get_object_or_404(ever, user=self.user, chronicle=kwargs["chronicle_id"])
        timezone.activate(self.member.chronicle.zone)


class PhoneRecord(Batched):
    id = s.UUIDField()
    key = s.CharField()
    by = s.CharField()
    kind = s.CharField(allow_blank=True)
    at = s.DateTimeField()
    facts_sent = s.JSONField()
    line = s.CharField(help_text="What was recorded, in words.")
    outcome = s.ChoiceField(OUTCOMES)
    reason = s.CharField(allow_blank=True, help_text="Why it was held.")
    answer = s.CharField(allow_blank=True, help_text="From the storyteller who dropped it.")

    def facts(self, records: Sequence[Any]) -> dict[Any, dict[str, Any]]:
        found = {}
        for each in worded(self.member, records):
            record = each.record
            more = {"by": record.by, "facts_sent": record.facts, "line": each.line}
            found[record.pk] = vars(record) | more
        return found


class RecordQuery(Serializer):
    outcome = s.ChoiceField(OUTCOMES, required=False)


class RecordChange(Serializer):
    facts = s.DictField(required=False, help_text="In place of all that were sent.")
    at = Moment(required=False)


class Dropping(Serializer):
    answer = Reason(required=False, allow_blank=True, help_text="For its maker.")


class PhoneRecords(NightViewSet):
    """A storyteller gets everybody's, and anybody else her own. Oldest first."""

    list = lists(PhoneRecord, query=RecordQuery)
    retrieve = retrieves(PhoneRecord)

    def get_queryset(self) -> QuerySet[models.PhoneRecord]:
        return models.PhoneRecord.objects.visible_to(self.member).select_related("by__user")

    @extra_route("post", RecordChange, PhoneRecord, role=Role.STORYTELLER)
    def apply(self, **changes: Any) -> models.PhoneRecord:
        """Applies a held one anyway, perhaps changed. 409 if even a storyteller cannot."""
        return records.apply_anyway(self.member, self.kwargs["id"], **changes)

    @extra_route("post", Dropping, PhoneRecord, role=Role.STORYTELLER)
    def drop(self, answer: str = "") -> models.PhoneRecord:
        return records.drop(self.member, self.kwargs["id"], answer)

    @extra_route("post", gives=PhoneRecord, path="put-back", role=Role.STORYTELLER)
    def put_back(self) -> models.PhoneRecord:
        """A dropped one is held again."""
        return records.put_back(self.member, self.kwargs["id"])


class SilentPhone(Serializer):
    member = s.UUIDField(source="member_id")  # type: ignore[assignment]
    name = s.CharField(source="member")
    took_pack_at = s.DateTimeField(allow_null=True)
    reported_at = s.DateTimeField(allow_null=True)
    waiting = s.IntegerField()


class SilentPhones(NightViewSet):
    role = Role.STORYTELLER

    @route(gives=SilentPhone, many=True)
    def list(self) -> QuerySet[models.Phone]:
        """Those that took a pack and have not reported since, or said that they hold more."""
        return unreported(self.member)
