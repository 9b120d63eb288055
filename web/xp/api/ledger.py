from collections.abc import Sequence
from typing import Any

from rest_framework import serializers as s

from characters import models
from characters.models import Character
from characters.models.journal import EntryQuerySet
from characters.queries import ledger
from web.common.api import ChronicleViewSet, extra_route
from web.common.serializers import Serializer, Xp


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


class Journals(ChronicleViewSet):
    def _entries(self) -> EntryQuerySet:
        character = self.find(Character.objects.books_open_to(self.member))
        entries = character.entries.visible_to(self.member)
        return entries.with_authors()

    @extra_route("get", gives=Line, many=True, path="ledger", name="ledger")
    def xp_entries(self) -> Sequence[ledger.Line]:
        """The entries that move XP, oldest first."""
        return ledger.running(self._entries().ledger())

    @extra_route("get", gives=Line, many=True, path="journal", name="journal")
    def all_entries(self) -> Sequence[ledger.Line]:
        """Every change to the sheet, oldest first."""
        return ledger.running(self._entries())
