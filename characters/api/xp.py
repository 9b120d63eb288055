from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s

from characters import models
from chronicles.core.web.api import ChronicleViewSet, lists, route
from chronicles.core.web.serializers import Serializer, Xp


class Entry(Serializer):
    id = s.UUIDField()
    character = s.UUIDField(source="character_id")
    kind = s.ChoiceField(models.Kind.values)
    amount = Xp(source="xp", help_text="Spends are negative.")
    reason = s.CharField()
    changes = s.DictField(help_text="{trait: [from, to]}. An auditor gets only a purchase's.")
    by = s.CharField()
    at = s.DateTimeField(source="effective_at")
    recorded_at = s.DateTimeField(source="created_at")
    reverses = s.UUIDField(source="reverses_id", allow_null=True)
    overruled = s.ListField(child=s.CharField())
    override = s.CharField(allow_blank=True)

    def to_representation(self, entry: models.Entry) -> dict[str, Any]:
        return self.represent(entry)

    def represent(self, entry: models.Entry, **more: Any) -> dict[str, Any]:
        facts = vars(entry) | {
            "by": entry.by,
            "reason": entry.reason_for(self.member),
            "changes": entry.changes_for(self.member),
        }
        return super().to_representation(facts | more)


class Line(Entry):
    balance = Xp(help_text="Earned less spent, after this entry.")

    def to_representation(self, line: Any) -> dict[str, Any]:
        return self.represent(line.entry, balance=line.balance)


class Award(Entry):
    """One character's entry. Made or read singly, it lists all that were awarded with it."""

    characters = s.ListField(child=s.UUIDField())
    entries = Entry(many=True)

    def to_representation(self, award: Any) -> dict[str, Any]:
        entries = award if isinstance(award, list) else [award]
        characters = [x.character_id for x in entries]
        return self.represent(entries[0], characters=characters, entries=entries)


class AwardEntries(ChronicleViewSet):
    """An award is one journal entry for each character."""

    list = lists(Award)

    def get_queryset(self) -> QuerySet[models.Entry]:
        entries = models.Entry.objects.visible_to(self.member).filter(kind=models.Kind.AWARD)
        return entries.select_related("by__user").order_by("effective_at", "id")

    @route(gives=Award)
    def retrieve(self) -> Sequence[models.Entry]:
        first = self.get_object()
        alike = {x: getattr(first, x) for x in ("by", "effective_at", "reason", "xp")}
        return [first, *self.get_queryset().filter(**alike).exclude(pk=first.pk)]
