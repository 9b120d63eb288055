"""The routes under `characters/` and `awards/` that know of the court."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers as s

from characters.api import serializers
from characters.api.characters import RosterQuery
from characters.api.xp import Award, AwardEntries
from characters.models import Character, Entry
from characters.queries.roster import narrowed
from characters.services import awards
from chronicles.core.services import locked
from chronicles.core.web.api import action, route
from chronicles.core.web.forms import check_year
from chronicles.core.web.paging import API_PAGE, page_number
from chronicles.core.web.serializers import Overrulable, Prose, Reason, Ref, Serializer, Xp
from chronicles.models import Role
from conflicts.api.characters import SheetsInPlay
from story import models
from story.queries.boons import author
from story.queries.groups import among
from story.queries.knowledge import KINDS, knowledge
from story.services import memories, standing


class GroupedRosterQuery(RosterQuery):
    group = Ref(models.Group.objects.visible_to, required=False)


class StatusRuling(Serializer):
    court_status = s.IntegerField()
    titles = s.ListField(child=s.CharField())
    reason = s.CharField(allow_blank=True)
    at = s.DateTimeField(source="created_at")
    by = s.SerializerMethodField(help_text="Only staff are told the member.")

    def get_by(self, ruling: models.StatusRuling) -> str:
        return author(self.member, ruling)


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


class Characters(SheetsInPlay):
    @route(gives=serializers.Character, many=True, query=GroupedRosterQuery)
    def list(self, group: models.Group | None = None, **filters: Any) -> QuerySet[Character]:
        return among(self.member, narrowed(self.member, **filters), group)

    def _at_court(self, character: Character, data: dict[str, Any]) -> Character:
        """A program may send back all that it read, so only what differs needs the right."""
        news = {x: data[x] for x in serializers.AT_COURT if x in data}
        news = {key: x for key, x in news.items() if x != getattr(character, key)}
        if (clan := news.pop("declared_clan", None)) is not None:
            character = standing.declare_clan(self.member, character, clan)
        why = {x: data[x] for x in ("reason", "override") if x in data}
        return standing.set_standing(self.member, character, **news, **why) if news else character

    @route(serializers.NewCharacter, serializers.Character, status=201, role=Role.STORYTELLER)
    def create(self, **data: Any) -> dict[str, Any]:
        with locked(self.member):
            return self.facts(self._at_court(self.make(**data), data))

    @route(serializers.CharacterChange, serializers.Character)
    def partial_update(self, **data: Any) -> dict[str, Any]:
        """The Harpy sends `court_status` and `titles` alone, with any `reason`."""
        # Locked from reading the version to the last change.
        with locked(self.member), serializers.faults_by_field():
            rest = data.keys() - {*serializers.AT_COURT, "reason", "override"}
            if rest or data.keys().isdisjoint(serializers.AT_COURT):
                character = self.change(**data)
            else:
                character = self.find(Character.objects.visible_to(self.member))
            character = self._at_court(character, data)
        return self.facts(character)

    @action("get", gives=StatusRuling, many=True)
    def standing(self) -> QuerySet[models.StatusRuling]:
        """How her status and titles were set, newest first."""
        character = self.find(Character.objects.visible_to(self.member))
        return character.status_rulings.select_related("by__user")

    @action("get", gives=Known, many=True)
    def knowledge(self) -> Sequence[Any]:
        """What she knows, newest first."""
        character = self.find(Character.objects.open_to(self.member))
        return knowledge(self.member, character, page_number(self.request) * API_PAGE + 1)

    @action("post", Alteration, Known, role=Role.STORYTELLER, path="alter-memory")
    def alter_memory(self, **fields: Any) -> Any:
        memory = memories.alter_memory(self.member, Character(pk=self.kwargs["id"]), **fields)
        return knowledge(self.member, memory.character, 1, memory.about or memory.pk)[0]

    @action("post", About, role=Role.STORYTELLER, path="restore-memory")
    def restore_memory(self, about: UUID) -> None:
        memories.restore_memory(self.member, Character(pk=self.kwargs["id"]), about)


class NewAward(Overrulable):
    characters = s.ListField(child=s.UUIDField(), max_length=10_000, required=False)
    group = Ref(models.Group.objects.visible_to, required=False, help_text="Adds its players.")
    game = Ref(
        lambda member: member.chronicle.games.all(),
        required=False,
        help_text="Adds the players who came. With `group`, only those who are in both.",
    )
    amount = Xp(help_text="Less than 0 deducts.")
    reason = Reason()


class Awards(AwardEntries):
    """An award is one journal entry for each character."""

    @route(NewAward, Award, status=201, role=Role.STORYTELLER)
    def create(self, characters: Sequence[UUID] = (), **fields: Any) -> Sequence[Entry]:
        if rule := {x: fields.pop(x) for x in ("group", "game") if x in fields}:
            found = among(self.member, awards.everyone_playing(self.member), **rule)
            characters = [*characters, *found.values_list("pk", flat=True)]
        return awards.award_xp(self.member, characters, **fields)
