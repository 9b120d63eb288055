from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s

from chronicles.core.web.api import ChronicleViewSet, Ref, Serializer, action, route
from chronicles.models import Role
from conflicts import models
from conflicts.services import night, undo


class Deed(Serializer):
    id = s.UUIDField()
    text = s.CharField()
    scene = s.UUIDField(source="scene_id", allow_null=True)
    by = s.CharField()
    created_at = s.DateTimeField()
    overruled = s.ListField(child=s.CharField(), help_text="Refusal codes.")
    override = s.CharField(allow_blank=True)
    undoable = s.BooleanField(source="is_undoable")
    undone_at = s.DateTimeField(allow_null=True)


class DeedQuery(Serializer):
    scene = Ref(models.Scene.objects.visible_to, required=False)


class Deeds(ChronicleViewSet):
    """The log of the night, newest first."""

    role = Role.STORYTELLER

    def _visible(self) -> QuerySet[models.Deed]:
        return models.Deed.objects.visible_to(self.member).select_related("by__user")

    @route(gives=Deed, many=True, query=DeedQuery)
    def list(self, **filters: Any) -> QuerySet[models.Deed]:
        return self._visible().filter(**filters)

    @route(gives=Deed)
    def retrieve(self) -> models.Deed:
        return self.find(self._visible())

    @action("post", gives=Deed, path="undo", name="undo")
    def take_back(self) -> models.Deed:
        """409 while something later rests on it."""
        return undo.undo(self.member, self.find(self._visible()))


class NightsEnd(Serializer):
    drop = s.ListField(
        child=s.UUIDField(),
        required=False,
        max_length=2000,
        help_text="Open-ended effects and Conditions that are not to be kept.",
    )


class Night(ChronicleViewSet):
    role = Role.STORYTELLER

    @action("post", gives=Deed, detail=False)
    def dawn(self) -> models.Deed:
        return night.call_dawn(self.member)

    @action("post", NightsEnd, Deed, detail=False)
    def end(self, **fields: Any) -> models.Deed:
        """Closes the scenes, calls dawn and resets the trackers."""
        return night.end_night(self.member, **fields)
