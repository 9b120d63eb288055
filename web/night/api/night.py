from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s

from chronicles.models import Permission, Role
from conflicts import models
from conflicts.services import night, undo
from web.common.api import extra_route, lists, retrieves
from web.common.serializers import Ref, Serializer
from web.night.api.base import NightViewSet


class Deed(Serializer):
    id = s.UUIDField()
    text = s.CharField()
    scene = s.UUIDField(source="scene_id", allow_null=True)
    by = s.CharField()
    created_at = s.DateTimeField(help_text="When it happened.")
    recorded_at = s.DateTimeField(allow_null=True, help_text="If it was told afterwards.")
    overruled = s.ListField(child=s.CharField(), help_text="Refusal codes.")
    override = s.CharField(allow_blank=True)
    undoable = s.SerializerMethodField()
    undone_at = s.DateTimeField(allow_null=True)

    def get_undoable(self, deed: models.Deed) -> bool:
        return deed.is_undoable_by(self.member)


class DeedQuery(Serializer):
    scene = Ref(models.Scene.objects.visible_to, required=False)


class Deeds(NightViewSet):
    """The log of the night, newest first."""

    role = Permission.RUN_SCENES

    list = lists(Deed, query=DeedQuery)
    retrieve = retrieves(Deed)

    def get_queryset(self) -> QuerySet[models.Deed]:
        return models.Deed.objects.visible_to(self.member).select_related("by__user")

    @extra_route("post", gives=Deed, path="undo", name="undo")
    def undo_deed(self) -> models.Deed:
        """409 while something later rests on it."""
        return undo.undo(self.member, self.get_object())


class NightsEnd(Serializer):
    drop = s.ListField(
        child=s.UUIDField(),
        required=False,
        max_length=2000,
        help_text="Open-ended effects, Conditions and visitors that are not to be kept.",
    )
    keep = s.ListField(
        child=s.UUIDField(),
        required=False,
        max_length=2000,
        help_text="Fleeting Conditions, such as Prone, and visitors, that are to stay.",
    )
    keep_wounds = s.ListField(
        child=s.UUIDField(),
        required=False,
        max_length=1000,
        help_text="The characters whose wounds stay. Everybody else is healed.",
    )


class Night(NightViewSet):
    role = Role.STORYTELLER

    @extra_route("post", gives=Deed, detail=False)
    def dawn(self) -> models.Deed:
        return night.call_dawn(self.member)

    @extra_route("post", NightsEnd, Deed, detail=False)
    def end(self, **fields: Any) -> models.Deed:
        """Closes the scenes, calls dawn and resets the trackers, but for Stains."""
        return night.end_night(self.member, **fields)
