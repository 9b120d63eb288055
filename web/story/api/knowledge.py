from collections.abc import Sequence
from typing import Any
from uuid import UUID

from rest_framework import serializers as s

from characters.models import Character
from chronicles.core.dates import check_year
from chronicles.models import Role
from story.queries.knowledge import KINDS, knowledge
from story.services import memories
from web.common.api import ChronicleViewSet, extra_route
from web.common.paging import API_PAGE, page_number
from web.common.serializers import Prose, Ref, Serializer


class Known(Serializer):
    """A player gets the first four, and nothing that the character has forgotten."""

    kind = s.ChoiceField(list(KINDS))
    at = s.DateTimeField()
    believes = s.CharField(allow_blank=True)
    asked = s.CharField(allow_blank=True, help_text="The action that an answer is to.")
    id = s.UUIDField(required=False)
    truth = s.CharField(required=False, allow_blank=True)
    source = s.CharField(required=False, allow_blank=True)  # type: ignore[assignment]
    altered = s.BooleanField(required=False)
    altered_by = s.CharField(required=False, allow_blank=True)
    original = s.CharField(required=False, allow_blank=True, help_text="Before it was altered.")

    kept_from_players = ("id", "truth", "source", "altered", "altered_by", "original")


class About(Serializer):
    about = s.UUIDField(help_text="The `id` of something that she knows.")


class Alteration(Serializer):
    about = s.UUIDField(required=False, help_text="Without it, this is a new memory.")
    believes = Prose(help_text="Empty makes her forget it.")
    truth = Prose()
    altered_by = Ref(Character.objects.open_to, required=False, allow_null=True)
    day = s.DateField(required=False, validators=[check_year], help_text="Of a new memory.")


class Knowledge(ChronicleViewSet):
    @extra_route("get", gives=Known, many=True)
    def knowledge(self) -> Sequence[Any]:
        """What she knows, newest first."""
        character = self.find(Character.objects.open_to(self.member))
        return knowledge(self.member, character, page_number(self.request) * API_PAGE + 1)

    @extra_route("post", Alteration, Known, role=Role.STORYTELLER, path="alter-memory")
    def alter_memory(self, **fields: Any) -> Any:
        memory = memories.alter_memory(self.member, Character(pk=self.kwargs["id"]), **fields)
        return knowledge(self.member, memory.character, 1, memory.about or memory.pk)[0]

    @extra_route("post", About, role=Role.STORYTELLER, path="restore-memory")
    def restore_memory(self, about: UUID) -> None:
        memories.restore_memory(self.member, Character(pk=self.kwargs["id"]), about)
