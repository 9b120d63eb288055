from decimal import Decimal
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s

from characters.services import games
from chronicles.core.dates import check_year
from chronicles.models import GameDate, Role
from story import models as story
from story.services import events
from web.common.api import ChronicleViewSet, extra_route, lists, retrieves, route
from web.common.serializers import Prose, Serializer, Xp
from web.door.calendar import calendar_reply


class Game(Serializer):
    id = s.UUIDField(read_only=True)
    name = s.CharField(max_length=120)
    date = s.DateField(validators=[check_year])
    xp = Xp(required=False, min_value=Decimal(0), help_text="For attending.")
    start_time = s.TimeField(required=False, allow_null=True, help_text="By the chronicle's clock.")
    end_time = s.TimeField(required=False, allow_null=True, help_text="It may be past midnight.")
    starts_at = s.DateTimeField(read_only=True, allow_null=True)
    ends_at = s.DateTimeField(read_only=True, allow_null=True)
    venue = s.CharField(max_length=200, required=False, allow_blank=True)
    description = Prose(help_text="Markdown.")
    recap = Prose(help_text="Markdown.")
    staff_notes = Prose(help_text="Given to staff only.")

    kept_from_players = ("staff_notes",)


class Rsvp(Serializer):
    member = s.UUIDField(source="member_id", read_only=True)  # type: ignore[assignment]
    answer = s.ChoiceField(story.Rsvp.Answer.values)


class GameReport(Serializer):
    member = s.UUIDField(source="member_id", read_only=True)  # type: ignore[assignment]
    text = s.CharField(max_length=20_000, allow_blank=True)


class Games(ChronicleViewSet):
    """Game dates, and who is coming."""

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

    @extra_route("get", gives=Rsvp, many=True)
    def rsvps(self) -> QuerySet[story.Rsvp]:
        """Staff get everybody's, and a player her own."""
        return story.Rsvp.objects.visible_to(self.member).filter(game=self.get_object())

    @extra_route("post", Rsvp, Rsvp)
    def rsvp(self, answer: str) -> story.Rsvp:
        return events.reply_to_game(self.member, self.get_object(), answer)

    @extra_route("get", gives=GameReport, many=True)
    def reports(self) -> QuerySet[story.Report]:
        """Staff get everybody's, and a player her own."""
        return story.Report.objects.visible_to(self.member).filter(game=self.get_object())

    @extra_route("post", GameReport, GameReport)
    def report(self, text: str) -> story.Report:
        """It replaces the caller's earlier one. An empty text takes that back."""
        return events.write_report(self.member, self.get_object(), text)

    @extend_schema(responses={(200, "text/calendar"): OpenApiTypes.STR})
    @extra_route("get")
    def calendar(self) -> HttpResponse:
        return calendar_reply(self.request, self.member, self.get_object())
