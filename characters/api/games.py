from decimal import Decimal
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s

from characters import models
from characters.models import Character
from characters.services import games
from chronicles.core.web.api import ChronicleViewSet, action, lists, retrieves, route
from chronicles.core.web.forms import check_year
from chronicles.core.web.serializers import Overrulable, Ref, Serializer, Xp
from chronicles.models import GameDate, Role


class Game(Serializer):
    id = s.UUIDField(read_only=True)
    name = s.CharField(max_length=120)
    date = s.DateField(validators=[check_year])
    xp = Xp(required=False, min_value=Decimal(0), help_text="For attending.")


class CheckIn(Overrulable):
    character = Ref(Character.objects.open_to)


class Attendance(Serializer):
    id = s.UUIDField()
    character = s.UUIDField(source="character_id")
    award = s.UUIDField(source="award_id", allow_null=True, help_text="The journal entry.")
    withheld = Xp(help_text="What the monthly cap had no room for.")


class Games(ChronicleViewSet):
    """Game dates, and who came."""

    list = lists(Game)
    retrieve = retrieves(Game)

    def get_queryset(self) -> QuerySet[GameDate]:
        return self.member.chronicle.games.all()

    @route(Game, Game, status=201, role=Role.STORYTELLER)
    def create(self, **fields: Any) -> GameDate:
        return games.schedule_game(self.member, **fields)

    @route(Game, Game, role=Role.STORYTELLER)
    def partial_update(self, **fields: Any) -> GameDate:
        return games.change_game(self.member, self.get_object(), **fields)

    @route(role=Role.STORYTELLER)
    def destroy(self) -> None:
        """409 while anybody is checked in."""
        games.remove_game(self.member, self.get_object())

    @action("get", gives=Attendance, many=True)
    def attendance(self) -> QuerySet[models.Attendance]:
        return self.find(self.get_queryset()).attendance.filter(
            character__in=Character.objects.open_to(self.member)
        )

    @action("post", CheckIn, Attendance, role=Role.STORYTELLER, path="check-in")
    def check_in(self, **fields: Any) -> models.Attendance:
        return games.check_in(self.member, self.get_object(), **fields)

    @action("post", CheckIn, role=Role.STORYTELLER, path="undo-check-in")
    def undo_check_in(self, **fields: Any) -> None:
        games.undo_check_in(self.member, self.get_object(), **fields)
