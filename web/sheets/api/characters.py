from collections import defaultdict
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.parsers import MultiPartParser
from rest_framework.response import Response

from characters.models import Character, Status
from characters.queries import ledger
from characters.queries.history import sheet_as_of
from characters.queries.roster import narrowed
from characters.services import deaths, portraits, sheets
from characters.services.pictures import resized
from chronicles.core.errors import Conflict
from chronicles.core.services import locked
from chronicles.models import Role
from conflicts.queries.states import health_boxes
from conflicts.services import trackers
from conflicts.services.status import set_status
from rulebook.character.sheet import BLANK, starting_sheet
from story.models import Group
from story.queries.groups import among
from story.services import standing
from web.common.api import ChronicleViewSet, extra_route, route
from web.common.serializers import Moment, Ref, Serializer
from web.sheets.api import serializers
from web.sheets.portraits import portrait_reply


class RosterQuery(Serializer):
    q = s.CharField(required=False, allow_blank=True, help_text="Words in the name.")
    clan = s.SlugField(required=False)
    discipline = s.SlugField(required=False, help_text="Has this Discipline, at `dots` or more.")
    dots = s.IntegerField(required=False, min_value=1, max_value=5)
    can_teach = s.SlugField(required=False)
    status = s.ChoiceField(Status.values, required=False)
    predator_type = s.SlugField(required=False, max_length=80)
    trait = s.CharField(
        required=False,
        max_length=100,
        help_text="Has this, at `dots` or more. Such as `background:contacts-police`.",
    )
    has = s.CharField(
        required=False,
        max_length=200,
        help_text="In words, parted by `;`: “Contacts (Police) 2”, “Siren”, “Sire: Mara”.",
    )
    group = Ref(Group.objects.visible_to, required=False)


class NewPortrait(Serializer):
    file = s.FileField(help_text="A JPEG, PNG, WebP or GIF.")


class Heir(Serializer):
    heir = Ref(Character.objects.open_to, allow_null=True, help_text="Null: her player's next.")


class AsOf(Serializer):
    as_of = Moment(required=False, help_text="Traits and XP as they stood then.")


class Characters(ChronicleViewSet):
    # Other features add their own routes under `characters/`: see their urls.py.

    def _facts(self, character: Character, as_of: datetime | None = None) -> dict[str, Any]:
        boxes = health_boxes(self.member, [character])[character.pk]
        return serializers.facts(self.member, character, ledger.balance(character, as_of), boxes)

    def paginate_queryset(self, queryset: Any) -> Any:
        page = super().paginate_queryset(queryset) or []
        if self.action != "list":
            return page
        readable = [x for x in page if x.is_readable_by(self.member)]
        balances = ledger.balances(readable)
        boxes = defaultdict(int, health_boxes(self.member, readable))
        return [serializers.facts(self.member, x, balances[x.pk], boxes[x.pk]) for x in page]

    @route(gives=serializers.Character, query=AsOf)
    def retrieve(self, as_of: datetime | None = None) -> dict[str, Any]:
        character = self.find(Character.objects.visible_to(self.member))
        facts = self._facts(character, as_of)
        if as_of and character.is_open_to(self.member):
            if (then := sheet_as_of(character, as_of)) == BLANK:
                raise Http404
            facts |= serializers.sheet_facts(self.member.rules, then)
        return facts

    def _create(self, **data: Any) -> Character:
        rules = self.member.rules
        start = starting_sheet(rules, data.get("creature", "vampire"), data.get("clan", ""))
        sheet = serializers.edited_sheet(rules, start, data)
        with serializers.faults_by_field():
            return sheets.create_character(
                self.member, sheet, serializers.levels(data), **serializers.own_fields(data)
            )

    def _edit_sheet(
        self, reason: str = "", version: str = "", refund: int = 0, **data: Any
    ) -> Character:
        """Her traits and texts. Call it under the lock."""
        member = self.member
        character = self.find(Character.objects.visible_to(member))
        if not character.is_open_to(member):
            member.require(Role.STORYTELLER)
        if version and version != serializers.version(member, character):
            raise Conflict(_("This character has been edited since you read it."))
        data = serializers.news(member, character, data)
        sheet = serializers.edited_sheet(member.rules, character.sheet, data)
        traits = {key: new for key, (_old, new) in character.sheet.changes_to(sheet).items()}
        edits = serializers.own_fields(data) | traits
        return sheets.edit_character(member, character, edits, reason=reason, refund=refund)

    def _edit_in_full(
        self, status: str = "", death_confirmed: bool = True, **data: Any
    ) -> Character:
        """The sheet, then the trackers, then the status. Call it under the lock."""
        death = {x: data.pop(x) for x in ("died_on", "cause_of_death") if x in data}
        character = self._edit_sheet(**data)
        if levels := serializers.levels(data):
            character = trackers.set_trackers(self.member, character, levels)
        read = serializers.death_facts(character)  # a program may send back all that it read
        death = {key: x for key, x in death.items() if x != read[key]}
        confirms = status == Status.DEAD and death_confirmed and self.member.is_storyteller
        if death or confirms or status not in ("", character.status):
            character = set_status(self.member, character, status or character.status, **death)
        return character

    @route(gives=serializers.Character, many=True, query=RosterQuery)
    def list(self, group: Group | None = None, **filters: Any) -> QuerySet[Character]:
        return among(self.member, narrowed(self.member, **filters), group)

    def _set_standing(self, character: Character, data: dict[str, Any]) -> Character:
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
            return self._facts(self._set_standing(self._create(**data), data))

    @route(serializers.CharacterChange, serializers.Character)
    def partial_update(self, **data: Any) -> dict[str, Any]:
        """The Harpy sends `court_status` and `titles` alone, with any `reason`."""
        # Locked from reading the version to the last change.
        with locked(self.member), serializers.faults_by_field():
            rest = data.keys() - {*serializers.AT_COURT, "reason", "override"}
            if rest or data.keys().isdisjoint(serializers.AT_COURT):
                character = self._edit_in_full(**data)
            else:
                character = self.find(Character.objects.visible_to(self.member))
            character = self._set_standing(character, data)
        return self._facts(character)

    @extend_schema(responses={(200, "image/jpeg"): OpenApiTypes.BINARY})
    @extra_route("get")
    def portrait(self) -> HttpResponse:
        """For whoever may know the character's name. 404 if there is none."""
        return portrait_reply(self.find(Character.objects.visible_to(self.member)))

    @extra_route(
        "post", NewPortrait, serializers.Character, path="set-portrait", parsers=[MultiPartParser]
    )
    def set_portrait(self, file: Any) -> HttpResponse:
        character = self.find(Character.objects.open_to(self.member))
        image = resized(file.read())

        def save() -> Response:
            facts = self._facts(portraits.set_portrait(self.member, character, image))
            return Response(
                serializers.Character(facts, context=self.get_serializer_context()).data
            )

        return self.once(save)

    @extra_route("post", gives=serializers.Character, path="remove-portrait")
    def remove_portrait(self) -> dict[str, Any]:
        return self._facts(
            portraits.set_portrait(self.member, Character(pk=self.kwargs["id"]), b"")
        )

    @extra_route("post", Heir, serializers.Character, role=Role.STORYTELLER)
    def heir(self, heir: Character | None) -> dict[str, Any]:
        """Chooses who follows a dead character, and moves the share of XP to her."""
        return self._facts(deaths.choose_heir(self.member, Character(pk=self.kwargs["id"]), heir))
