from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s

from chronicles.models import Permission
from conflicts import models
from conflicts.models.calls import MAX_LENGTH
from conflicts.queries.calls import calls_of
from conflicts.services import calls
from web.common.api import extra_route, lists, retrieves, route
from web.common.serializers import Serializer
from web.night.api.base import NightViewSet


class Call(Serializer):
    id = s.UUIDField(read_only=True)
    by = s.CharField(read_only=True)
    where = s.CharField(max_length=MAX_LENGTH, required=False, allow_blank=True)
    scene_name = s.CharField(
        read_only=True, allow_null=True, help_text="The caller's scene, for one who runs it."
    )
    taken_by = s.CharField(read_only=True, allow_null=True)
    created_at = s.DateTimeField(read_only=True)


class Calls(NightViewSet):
    """“I need a storyteller”. Once it is taken, only its caller and its taker are shown it."""

    list = lists(Call)
    retrieve = retrieves(Call)

    def get_queryset(self) -> QuerySet[models.Call]:
        return calls_of(self.member)

    @route(Call, Call, status=201)
    def create(self, **fields: Any) -> models.Call:
        return calls.call_storyteller(self.member, **fields)

    @route()
    def destroy(self) -> None:
        calls.close_call(self.member, self.get_object())

    @extra_route("post", gives=Call, role=Permission.ANSWER_CALLS)
    def take(self) -> models.Call:
        calls.take_call(self.member, models.Call(pk=self.kwargs["id"]))
        return self.find(self.get_queryset())

    @extra_route("post", gives=Call, path="give-back", role=Permission.ANSWER_CALLS)
    def give_back(self) -> models.Call:
        calls.give_back(self.member, self.get_object())
        return self.find(self.get_queryset())
