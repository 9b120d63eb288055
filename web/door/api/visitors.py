from typing import Any

from django.http import HttpResponse
from rest_framework import serializers as s
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.response import Response

from chronicles.models import GameDate, Permission
from exchange.reading.values import Reading
from exchange.services import visitors
from web.common.api import ChronicleViewSet, extra_route, route
from web.common.serializers import Ref, Serializer


class AtTheDoor(Serializer):
    game = Ref(lambda member: member.chronicle.games.all())
    namesake = s.BooleanField(default=False, help_text="Allow the name of a character who is here.")


class NewVisitor(AtTheDoor):
    file = s.FileField(help_text="Of one character, in any format that imports.")
    name = s.CharField(max_length=120, default="", help_text="In place of the file’s.")


class VisitorPools(AtTheDoor):
    name = s.CharField(max_length=120)
    physical = s.IntegerField(min_value=1, max_value=10)
    social = s.IntegerField(min_value=1, max_value=10)
    mental = s.IntegerField(min_value=1, max_value=10)
    potency = s.IntegerField(min_value=0, max_value=10, default=1)
    disciplines = s.CharField(
        max_length=1000, default="", allow_blank=True, help_text="“Auspex 2, Heightened Senses”"
    )


class Visitor(Serializer):
    character = s.UUIDField()
    warnings = s.ListField(child=s.CharField())


class Visitors(ChronicleViewSet):
    """Makes a character who is a `visitor`, and checks her in."""

    parser_classes = [MultiPartParser]

    @route(NewVisitor, Visitor, status=201, role=Permission.WORK_DOOR)
    def create(self, game: GameDate, file: Any, name: str, namesake: bool) -> HttpResponse:
        reading = visitors.read_file(self.member, file.read(), name)
        return self.once(lambda: self._admit(game, reading, namesake))

    @extra_route(
        "post",
        VisitorPools,
        Visitor,
        status=201,
        detail=False,
        parsers=[JSONParser],
        role=Permission.WORK_DOOR,
    )
    def pools(self, game: GameDate, namesake: bool, **given: Any) -> HttpResponse:
        """For one who brings no file."""
        return self._admit(game, visitors.read_pools(self.member, **given), namesake)

    def _admit(self, game: GameDate, reading: Reading, namesake: bool) -> Response:
        admitted = visitors.admit_visitor(self.member, game, reading, namesake)
        warnings = [*visitors.guesses(reading), *reading.warnings]
        return Response(Visitor({"character": admitted.pk, "warnings": warnings}).data, 201)
