from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from characters.models import Character
from conflicts import models
from conflicts.services import conditions
from web.common.api import ChronicleViewSet, lists, retrieves, route
from web.common.serializers import Overrulable


class Condition(Overrulable):
    id = s.UUIDField(read_only=True)
    character = s.UUIDField(read_only=True, source="character_id")
    condition = s.CharField(max_length=80, source="slug")


class Conditions(ChronicleViewSet):
    list = lists(Condition)
    retrieve = retrieves(Condition)

    def _character(self) -> Character:
        allowed = Character.objects.open_to(self.member)
        return get_object_or_404(allowed, pk=self.kwargs["character_id"])

    def get_queryset(self) -> QuerySet[models.Condition]:
        known = models.Condition.objects.visible_to(self.member)
        return known.filter(character=self._character()).current()

    @route(Condition, Condition, status=201)
    def create(self, slug: str, override: str = "") -> models.Condition:
        return conditions.add_condition(self.member, self._character(), slug, override)

    @route()
    def destroy(self) -> None:
        conditions.lift_condition(self.member, self.get_object())
