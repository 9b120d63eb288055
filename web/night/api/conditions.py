from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from characters.models import Character
from conflicts import models
from conflicts.services import conditions
from web.common.api import lists, retrieves, route
from web.common.serializers import Dated, Overrulable, Serializer
from web.night.api.base import NightViewSet


class Condition(Serializer):
    id = s.UUIDField(read_only=True)
    character = s.UUIDField(read_only=True, source="character_id")
    condition = s.CharField(max_length=80, source="slug")
    at = s.DateTimeField(read_only=True, source="created_at")


class NewCondition(Overrulable, Dated):
    condition = s.CharField(max_length=80)


class Conditions(NightViewSet):
    list = lists(Condition)
    retrieve = retrieves(Condition)

    def _character(self) -> Character:
        allowed = Character.objects.open_to(self.member)
        return get_object_or_404(allowed, pk=self.kwargs["character_id"])

    def get_queryset(self) -> QuerySet[models.Condition]:
        known = models.Condition.objects.visible_to(self.member)
        return known.filter(character=self._character()).current()

    @route(NewCondition, Condition, status=201)
    def create(self, **fields: Any) -> models.Condition:
        return conditions.add_condition(self.member, self._character(), **fields)

    @route(query=Dated)
    def destroy(self, **fields: Any) -> None:
        conditions.lift_condition(self.member, self.get_object(), **fields)
