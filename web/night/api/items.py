from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s

from characters.models import Character
from chronicles.models import Role
from conflicts import models
from conflicts.services import items
from rulebook.rulesets import sentences
from web.common.api import extra_route, lists, retrieves, route
from web.common.serializers import Ref, Serializer
from web.night.api.base import NightViewSet


class ItemChange(Serializer):
    name = s.CharField(max_length=80)
    text = s.CharField(required=False, allow_blank=True, max_length=2000)
    staff_text = s.CharField(required=False, allow_blank=True, max_length=20_000)
    gear = s.ListField(child=s.CharField(max_length=80), required=False, max_length=items.MAX_GEAR)


class NewItem(ItemChange):
    holder = Ref(Character.objects.open_to, required=False)


class Item(ItemChange):
    """Only storytellers get `staff_text`."""

    id = s.UUIDField()
    number = s.IntegerField()
    holder = s.UUIDField(source="holder_id", allow_null=True)
    worn = s.BooleanField()

    def to_representation(self, instance: Any) -> dict[str, Any]:
        facts = super().to_representation(instance)
        if not self.member.is_storyteller:
            del facts["staff_text"]
        return facts


class Handover(Serializer):
    to = Ref(Character.objects.visible_to, allow_null=True, help_text="Null is the storytellers.")


class Wearing(Serializer):
    worn = s.BooleanField()


class Gear(Serializer):
    slug = s.CharField()
    name = s.CharField()
    attacks = s.ListField(child=s.CharField(), help_text="With none, it is worn.")
    figures = s.CharField()


class Items(NightViewSet):
    list = lists(Item)
    retrieve = retrieves(Item)

    def get_queryset(self) -> QuerySet[models.Item]:
        return models.Item.objects.visible_to(self.member)

    @route(NewItem, Item, status=201, role=Role.STORYTELLER)
    def create(self, **fields: Any) -> models.Item:
        return items.create_item(self.member, **fields)

    @route(ItemChange, Item, role=Role.STORYTELLER)
    def partial_update(self, **fields: Any) -> models.Item:
        return items.edit_item(self.member, self.get_object(), **fields)

    @extra_route("post", Handover, path="hand-over")
    def hand_over(self, to: Character | None) -> None:
        items.hand_over(self.member, self.get_object(), to)

    @extra_route("post", Wearing, Item)
    def wear(self, worn: bool) -> models.Item:
        return items.wear(self.member, self.get_object(), worn)

    @extra_route("get", gives=Gear, many=True, detail=False)
    def gear(self) -> Sequence[dict[str, Any]]:
        """The ruleset’s weapons and armour, or qualities of items."""
        gear = self.member.rules.gear
        return [{"figures": sentences.gear(self.member.rules, x), **dict(x)} for x in gear.values()]
