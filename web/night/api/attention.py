from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s

from characters.models import Character
from conflicts import models
from conflicts.services import attention
from rulebook.play.focus import KINDS
from web.common.api import extra_route, lists, retrieves, route
from web.common.serializers import Overrulable, Ref, Serializer
from web.night.api.scenes import InScene


class NewAttention(Overrulable):
    character = Ref(Character.objects.visible_to, help_text="Whose attention it is.")
    on = Ref(Character.objects.visible_to)
    kind = s.ChoiceField(KINDS)
    weapon = s.BooleanField(required=False, help_text="An attack with a physical weapon.")


class Attention(Serializer):
    """A conversation is one record, and runs both ways."""

    id = s.UUIDField()
    scene = s.UUIDField(source="scene_id", allow_null=True)
    character = s.UUIDField(source="character_id")
    on = s.UUIDField(source="on_id")
    kind = s.ChoiceField(KINDS)
    status = s.ChoiceField(["pending", "held"], help_text="A player’s claim is pending at first.")
    secret_from = s.UUIDField(source="secret_from_id", allow_null=True)


class AttentionRoutes(InScene):
    list = lists(Attention)
    retrieve = retrieves(Attention)

    def get_queryset(self) -> QuerySet[models.Attention]:
        return self.within(models.Attention.objects.visible_to(self.member))


class SceneAttention(AttentionRoutes):
    @route(NewAttention, Attention, status=201)
    def create(self, **fields: Any) -> models.Attention:
        scene: Any = self.scene()
        return attention.record_attention(self.member, scene, **fields)


class AllAttention(AttentionRoutes):
    """In any scene, or in none."""

    @extra_route("post", gives=Attention)
    def concede(self) -> models.Attention:
        return attention.concede_attention(self.member, self.named(models.Attention))

    @extra_route("post", gives=Attention)
    def reveal(self) -> models.Attention:
        return attention.reveal_attention(self.member, self.named(models.Attention))

    @extra_route("post")
    def end(self) -> None:
        """Also turns a claim down."""
        attention.end_attention(self.member, self.named(models.Attention))
