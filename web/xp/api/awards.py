from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers as s

from characters import models
from characters.services import awards
from chronicles.models import Role
from story.models import Group
from story.queries.groups import among
from web.common.api import ChronicleViewSet, lists, route
from web.common.serializers import Overrulable, Reason, Ref, Xp
from web.xp.api.ledger import Entry


class Award(Entry):
    """One character's entry. Made or read singly, it lists all that were awarded with it."""

    characters = s.ListField(child=s.UUIDField())
    entries = Entry(many=True)

    def to_representation(self, award: Any) -> dict[str, Any]:
        entries = award if isinstance(award, list) else [award]
        characters = [x.character_id for x in entries]
        return self.represent(entries[0], characters=characters, entries=entries)


class NewAward(Overrulable):
    characters = s.ListField(child=s.UUIDField(), max_length=10_000, required=False)
    group = Ref(Group.objects.visible_to, required=False, help_text="Adds its players.")
    game = Ref(
        lambda member: member.chronicle.games.all(),
        required=False,
        help_text="Adds the players who came. With `group`, only those who are in both.",
    )
    amount = Xp(help_text="Less than 0 deducts.")
    reason = Reason()


class Awards(ChronicleViewSet):
    """An award is one journal entry for each character."""

    list = lists(Award)

    def get_queryset(self) -> QuerySet[models.Entry]:
        entries = models.Entry.objects.visible_to(self.member).filter(kind=models.Kind.AWARD)
        return entries.with_authors().order_by("effective_at", "id")

    @route(gives=Award)
    def retrieve(self) -> Sequence[models.Entry]:
        first = self.get_object()
        alike = {x: getattr(first, x) for x in ("by", "effective_at", "reason", "xp")}
        return [first, *self.get_queryset().filter(**alike).exclude(pk=first.pk)]

    @route(NewAward, Award, status=201, role=Role.STORYTELLER)
    def create(self, characters: Sequence[UUID] = (), **fields: Any) -> Sequence[models.Entry]:
        if rule := {x: fields.pop(x) for x in ("group", "game") if x in fields}:
            found = among(self.member, awards.everyone_playing(self.member), **rule)
            characters = [*characters, *found.values_list("pk", flat=True)]
        return awards.award_xp(self.member, characters, **fields)
