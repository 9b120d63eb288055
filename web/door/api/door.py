from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s

from characters import models
from characters.models import Character
from characters.models.character import UNAPPROVED
from chronicles.models import GameDate, Member, Permission, Role
from story import models as story
from story.queries import door
from story.services import events
from story.services.door import tick_newcomer_paid, tick_paid, undo_welcome, welcome
from web.common.api import ChronicleViewSet, extra_route, lists, route
from web.common.serializers import Dated, Overrulable, Reason, Ref, Serializer, Xp


class CheckIn(Overrulable):
    character = Ref(Character.objects.at_the_door_for)


class DatedCheckIn(CheckIn, Dated):
    pass


class Attendance(Serializer):
    id = s.UUIDField()
    character = s.UUIDField(source="character_id")
    at = s.DateTimeField(source="created_at")
    award = s.UUIDField(source="award_id", allow_null=True, help_text="The journal entry.")
    withheld = Xp(help_text="What the monthly cap had no room for. A helper always reads 0.")

    def to_representation(self, instance: Any) -> dict[str, Any]:
        """A helper at the door reads no ledger, so she is told of no award or cap."""
        found = super().to_representation(instance)
        if self.member.is_storyteller or instance.character.is_played_by(self.member):
            return found
        return found | {"award": None, "withheld": 0}


class DoorQuery(Serializer):
    q = s.CharField(required=False, allow_blank=True, max_length=200, help_text="Part of a name.")


class Arrival(Serializer):
    character = s.UUIDField(source="pk")
    name = s.CharField()
    player = s.CharField(source="whose")
    visitor = s.BooleanField()
    here = s.SerializerMethodField()
    paid = s.BooleanField()
    note_waits = s.BooleanField(source="noted")

    def get_here(self, character: Any) -> bool:
        return character.withheld is not None


class Newcomer(Serializer):
    member = s.UUIDField(source="pk")  # type: ignore[assignment]
    name = s.CharField(source="address")
    sheet = s.ChoiceField(UNAPPROVED, source="sheet_status", allow_null=True)
    paid = s.BooleanField()


class Paid(Serializer):
    character = Ref(Character.objects.at_the_door_for, required=False)
    newcomer = s.UUIDField(required=False, help_text="A member, in place of `character`.")
    paid = s.BooleanField(default=True, help_text="False takes the tick back.")

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        if ("character" in data) == ("newcomer" in data):
            raise s.ValidationError("Give either `character` or `newcomer`.")
        return data


class DoorCount(Serializer):
    checked_in = s.IntegerField()
    paid = s.IntegerField()


class Door(ChronicleViewSet):
    """A game's door, and who came."""

    def get_queryset(self) -> QuerySet[GameDate]:
        return self.member.chronicle.games.all()

    @extra_route("get", gives=Attendance, many=True)
    def attendance(self) -> QuerySet[models.Attendance]:
        member = self.member
        known = Character.objects.open_to(member) | Character.objects.at_the_door_for(member)
        came = self.find(self.get_queryset()).attendance
        return came.filter(character__in=known).select_related("character")

    @extra_route("post", DatedCheckIn, Attendance, role=Permission.WORK_DOOR, path="check-in")
    def check_in(self, **fields: Any) -> models.Attendance:
        return welcome(self.member, self.get_object(), **fields)

    @extra_route("post", CheckIn, role=Permission.WORK_DOOR, path="undo-check-in")
    def undo_check_in(self, **fields: Any) -> None:
        undo_welcome(self.member, self.get_object(), **fields)

    @extra_route("get", gives=Arrival, many=True, query=DoorQuery, role=Permission.WORK_DOOR)
    def arrivals(self, q: str = "") -> QuerySet[Character]:
        """Whom the caller may check in, with visitors who have been before."""
        return door.found_at_the_door(self.member, self.get_object(), q)

    @extra_route("get", gives=Newcomer, many=True, query=DoorQuery, role=Permission.WORK_DOOR)
    def newcomers(self, q: str = "") -> QuerySet[Member]:
        """Members with no character to check in."""
        return door.newcomers(self.member, self.get_object(), q)

    @extra_route("get", gives=DoorCount, role=Permission.WORK_DOOR)
    def count(self) -> dict[str, int]:
        return door.counts(self.member, self.get_object())

    @extra_route("post", Paid, DoorCount, role=Permission.WORK_DOOR)
    def paid(self, paid: bool, **who: Any) -> dict[str, int]:
        """Only a tick: Seneschal takes no payments."""
        game = self.get_object()
        if "character" in who:
            tick_paid(self.member, game, who["character"], paid)
        else:
            tick_newcomer_paid(self.member, game, Member(pk=who["newcomer"]), paid)
        return door.counts(self.member, game)


class DoorNote(Serializer):
    id = s.UUIDField(read_only=True)
    character = Ref(Character.objects.open_to)
    text = Reason(help_text="Empty for a helper, unless it is `for_door`.")
    for_door = s.BooleanField(required=False, help_text="A helper at the door may read it.")
    done_at = s.DateTimeField(read_only=True, allow_null=True)

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return super().to_representation(instance) | {"text": instance.text_for(self.member) or ""}


class Tick(Serializer):
    done = s.BooleanField(required=False, help_text="False puts it back.")


class DoorNotes(ChronicleViewSet):
    """What staff have noted to hand over or tell somebody at the door."""

    role = Permission.WORK_DOOR
    list = lists(DoorNote)

    def get_queryset(self) -> QuerySet[story.DoorNote]:
        return story.DoorNote.objects.at_the_door_for(self.member).select_related("character")

    @route(DoorNote, DoorNote, status=201, role=Role.STORYTELLER)
    def create(self, **fields: Any) -> story.DoorNote:
        return events.note_for_door(self.member, **fields)

    @extra_route("post", Tick, DoorNote)
    def tick(self, **fields: Any) -> story.DoorNote:
        return events.tick_door_note(self.member, self.get_object(), **fields)
