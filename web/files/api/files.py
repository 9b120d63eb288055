from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from characters.models import Character
from characters.queries import ledger
from chronicles.models import Role
from conflicts.queries.states import health_boxes
from exchange import models
from exchange.queries.logs import ADDS, EXPLAINS
from exchange.queries.overlap import NEW, SAME
from exchange.queries.plan import Plan, Verdict
from exchange.queries.provisional import provisional
from exchange.reading.dates import DAY_FIRST, MONTH_FIRST
from exchange.reading.values import Choices
from exchange.services import books, importing
from exchange.services.archive.staging import staging
from web.common.api import ChronicleViewSet, extra_route, lists, retrieves, route
from web.common.downloads import TYPES
from web.common.serializers import Serializer
from web.files import downloads
from web.sheets.api import serializers

Handler = Callable[..., HttpResponse]


class NewImport(Serializer):
    file = s.FileField()
    dry_run = s.BooleanField(default=False, help_text="Say what would happen, and write nothing.")
    dates = s.ChoiceField([DAY_FIRST, MONTH_FIRST], required=False)
    log = s.ChoiceField(
        [EXPLAINS, ADDS], required=False, help_text="What an XP log does to imported totals."
    )
    overlap = s.ChoiceField(
        [SAME, NEW], required=False, help_text="Whether a log is an earlier one, perhaps mended."
    )
    replace = s.BooleanField(default=False, help_text="Provisional characters who match.")
    skip_strangers = s.BooleanField(default=False, help_text="A log's rows for unknown names.")
    unclaimed = s.BooleanField(
        default=False, help_text="Characters with no player named are players’, yet to be claimed."
    )
    columns = s.JSONField(
        required=False, help_text='Meanings by letter or heading: `{"C": "potency"}`.'
    )
    answers = s.JSONField(
        required=False, help_text='To a dry run’s `questions`, by key: `{"column-E": "total"}`.'
    )

    def validate_answers(self, answers: Any) -> Any:
        return self.validate_columns(answers)

    def validate_columns(self, columns: Any) -> Any:
        return s.DictField(child=s.CharField()).run_validation(columns)


class ImportedCharacter(serializers.Character):
    id = s.UUIDField(allow_null=True, help_text="Null in a dry run, unless they are here already.")
    verdict = s.ChoiceField(Verdict.values)


class Column(Serializer):
    key = s.CharField()
    heading = s.CharField()
    meaning = s.CharField()


class ImportQuestion(Serializer):
    key = s.CharField()
    text = s.CharField()
    options = s.DictField(child=s.CharField(), help_text="Each answer, and what it does.")
    answer = s.CharField(allow_null=True, help_text="While any is null, the import is refused.")


class Outcome(Serializer):
    id = s.UUIDField(allow_null=True, help_text="Null in a dry run.")
    format = s.CharField()
    new_characters = s.IntegerField()
    new_entries = s.IntegerField()
    warnings = s.ListField(child=s.CharField())


class Imported(Outcome):
    characters = ImportedCharacter(many=True)
    columns = Column(many=True)
    questions = ImportQuestion(many=True)


class Import(Outcome):
    name = s.CharField()
    by = s.CharField()
    at = s.DateTimeField(source="created_at")


class Imports(ChronicleViewSet):
    """A storyteller's file makes provisional characters, and a player's makes a draft."""

    parser_classes = [MultiPartParser]

    list = lists(Import)
    retrieve = retrieves(Import)

    def get_queryset(self) -> QuerySet[models.Import]:
        return models.Import.objects.visible_to(self.member).select_related("by__user")

    @extend_schema(responses={200: Imported, 201: Imported})
    @route(NewImport, Imported, status=201)
    def create(self, file: Any, dry_run: bool, **choices: Any) -> HttpResponse:
        member = self.member
        content = file.read()
        reading = importing.start_reading(member, Choices(**choices))
        if dry_run:
            outcome = self._outcome(importing.preview(member, content, reading), None)
            return Response(Imported(outcome).data)
        importing.read(content, reading)

        def write() -> Response:
            record, plan = importing.bring_in(member, file.name, reading, staged)
            return Response(Imported(self._outcome(plan, record.pk)).data, 201)

        with staging(member, reading) as staged:
            return self.once(write)

    def _outcome(self, plan: Plan, id: object) -> dict[str, Any]:
        member = self.member
        reading = plan.reading
        member.chronicle.rules = reading.rules
        here = [step.character for step in plan.steps if step.verdict != Verdict.NEW]
        funds = ledger.balances(here)
        characters = []
        boxes = health_boxes(member, [step.character for step in plan.steps])
        for step in plan.steps:
            balance = step.balance
            balance.held = funds[step.character.pk].held
            facts = serializers.facts(member, step.character, balance, boxes[step.character.pk])
            facts["verdict"] = step.verdict
            unborn = step.verdict == Verdict.NEW and not id
            characters.append(facts | {"id": None} if unborn else facts)
        counts = {"new_characters": plan.new_characters, "new_entries": plan.new_entries}
        read = {name: getattr(reading, name) for name in ("format", "warnings", "columns")}
        read["questions"] = list(reading.questions.values())
        return {"id": id, "characters": characters, **counts, **read}


class Provisional(Serializer):
    id = s.UUIDField()
    name = s.CharField()


class Withdrawal(Serializer):
    characters = s.ListField(child=s.UUIDField(), max_length=5000)


class Count(Serializer):
    characters = s.IntegerField()


class Books(ChronicleViewSet):
    role = Role.STORYTELLER

    @route(gives=Provisional, many=True)
    def list(self) -> QuerySet[Character]:
        """Imported characters whose books are not yet open."""
        return provisional(self.member)

    @extra_route("post", gives=Count, role=Role.ADMIN, detail=False)
    def open(self) -> dict[str, Any]:
        return {"characters": books.open_books(self.member)}

    @extra_route("post", Withdrawal, Count, detail=False)
    def withdraw(self, characters: Any) -> dict[str, Any]:
        return {"characters": books.withdraw(self.member, characters)}


class AnyAccept(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class FileViewSet(ChronicleViewSet):
    """Its routes answer with a file whatever the caller accepts, and with JSON for an error."""

    content_negotiation_class = AnyAccept


def gives_file(*endings: str, **more: Any) -> Callable[[Handler], Handler]:
    types = {
        (200, TYPES[x].partition(";")[0]): OpenApiTypes.OBJECT
        if x == "json"
        else OpenApiTypes.BINARY
        for x in endings
    }
    return extend_schema(responses=types, **more)


class ExportQuery(Serializer):
    file = s.ChoiceField(list(downloads.EXPORTS), default="chronicle.json")


class Exports(FileViewSet):
    @gives_file("json", "json.gz", "csv", "xlsx", operation_id="exports_download")
    @route(query=ExportQuery)
    def list(self, file: str) -> HttpResponse:
        """The whole chronicle is for admins. A roster or ledger holds what the caller may read."""
        return downloads.export(self.member, file)


class CharacterFiles(FileViewSet):
    @gives_file("json")
    @extra_route("get")
    def export(self) -> HttpResponse:
        """One character's sheet and ledger, as a file that imports again."""
        character = self.find(Character.objects.open_to(self.member))
        return downloads.export_character(self.member, character)
