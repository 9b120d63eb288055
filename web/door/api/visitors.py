from typing import Any

from django.http import HttpResponse
from rest_framework import serializers as s
from rest_framework.parsers import MultiPartParser
from rest_framework.response import Response

from chronicles.models import GameDate, Role
from exchange.services import visitors
from web.common.api import ChronicleViewSet, route
from web.common.serializers import Ref, Serializer


class NewVisitor(Serializer):
    game = Ref(lambda member: member.chronicle.games.all())
    file = s.FileField(help_text="Of one character, in any format that imports.")
    name = s.CharField(max_length=120, default="", help_text="In place of the file’s.")
    namesake = s.BooleanField(default=False, help_text="Allow the name of a character who is here.")


class Visitor(Serializer):
    character = s.UUIDField()
    warnings = s.ListField(child=s.CharField())


class Visitors(ChronicleViewSet):
    """Without a file, make a character who is a `visitor`, and check her in."""

    parser_classes = [MultiPartParser]

    @route(NewVisitor, Visitor, status=201, role=Role.STORYTELLER)
    def create(self, game: GameDate, file: Any, name: str, namesake: bool) -> HttpResponse:
        reading = visitors.read_file(self.member, file.read(), name)

        def admit() -> Response:
            admitted = visitors.admit_visitor(self.member, game, reading, namesake)
            warnings = [*visitors.guesses(reading), *reading.warnings]
            return Response(Visitor({"character": admitted.pk, "warnings": warnings}).data, 201)

        return self.once(admit)
