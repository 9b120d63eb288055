from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.parsers import MultiPartParser

from characters.api import serializers
from characters.api.xp import Line
from characters.models import Character, Status
from characters.models.journal import EntryQuerySet
from characters.queries import ledger
from characters.queries.history import sheet_as_of
from characters.queries.portraits import portrait_reply
from characters.services import deaths, portraits, sheets
from chronicles.core.errors import Conflict
from chronicles.core.web.api import ChronicleViewSet, action, route
from chronicles.core.web.serializers import Moment, Ref, Serializer
from chronicles.models import Role
from rulebook.character.sheet import BLANK, starting_sheet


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


class NewPortrait(Serializer):
    file = s.FileField(help_text="A JPEG, PNG, WebP or GIF.")


class Heir(Serializer):
    heir = Ref(Character.objects.open_to, allow_null=True, help_text="Null: her player's next.")


class AsOf(Serializer):
    as_of = Moment(required=False, help_text="Traits and XP as they stood then.")


class Sheets(ChronicleViewSet):
    # `conflicts` and `story` add the routes under `characters/` that need them.

    def facts(self, character: Character) -> dict[str, Any]:
        return serializers.facts(self.member, character, ledger.balance(character))

    def paginate_queryset(self, queryset: Any) -> Any:
        page = super().paginate_queryset(queryset) or []
        if self.action != "list":
            return page
        balances = ledger.balances(page)
        return [serializers.facts(self.member, x, balances[x.pk]) for x in page]

    @route(gives=serializers.Character, query=AsOf)
    def retrieve(self, as_of: datetime | None = None) -> dict[str, Any]:
        character = self.find(Character.objects.visible_to(self.member))
        facts = serializers.facts(self.member, character, ledger.balance(character, as_of))
        if as_of and character.is_open_to(self.member):
            if (then := sheet_as_of(character, as_of)) == BLANK:
                raise Http404
            facts |= serializers.sheet_facts(self.member.rules, character, then)
        return facts

    def make(self, **data: Any) -> Character:
        rules = self.member.rules
        start = starting_sheet(rules, data.get("creature", "vampire"), data.get("clan", ""))
        sheet = serializers.edited_sheet(rules, start, data)
        with serializers.faults_by_field():
            return sheets.create_character(
                self.member, sheet, serializers.levels(data), **serializers.own_fields(data, {})
            )

    def edit(self, reason: str = "", version: str = "", refund: int = 0, **data: Any) -> Character:
        """Call it under the lock."""
        member = self.member
        character = self.find(Character.objects.visible_to(member))
        if not character.is_open_to(member):
            member.require(Role.STORYTELLER)
        if version and version != serializers.version(member, character):
            raise Conflict(_("This character has been edited since you read it."))
        data = serializers.news(member, character, data, reason)
        sheet = serializers.edited_sheet(member.rules, character.sheet, data)
        traits = {key: new for key, (_old, new) in character.sheet.changes_to(sheet).items()}
        edits = serializers.own_fields(data, character.details) | traits
        return sheets.edit_character(member, character, edits, reason=reason, refund=refund)

    @extend_schema(responses={(200, "image/jpeg"): OpenApiTypes.BINARY})
    @action("get")
    def portrait(self) -> HttpResponse:
        """For whoever may know the character's name. 404 if there is none."""
        return portrait_reply(self.find(Character.objects.visible_to(self.member)))

    @action(
        "post", NewPortrait, serializers.Character, path="set-portrait", parsers=[MultiPartParser]
    )
    def set_portrait(self, file: Any) -> dict[str, Any]:
        character = Character(pk=self.kwargs["id"])
        return self.facts(portraits.upload_portrait(self.member, character, file.read()))

    @action("post", gives=serializers.Character, path="remove-portrait")
    def remove_portrait(self) -> dict[str, Any]:
        return self.facts(portraits.set_portrait(self.member, Character(pk=self.kwargs["id"]), b""))

    @action("post", Heir, serializers.Character, role=Role.STORYTELLER)
    def heir(self, heir: Character | None) -> dict[str, Any]:
        """Chooses who follows a dead character, and moves the share of XP to her."""
        return self.facts(deaths.choose_heir(self.member, Character(pk=self.kwargs["id"]), heir))

    def _entries(self) -> EntryQuerySet:
        character = self.find(Character.objects.books_open_to(self.member))
        entries = character.entries.visible_to(self.member)
        return entries.select_related("by__user")

    @action("get", gives=Line, many=True, path="ledger", name="ledger")
    def xp_entries(self) -> Sequence[ledger.Line]:
        """The entries that move XP, oldest first."""
        return ledger.running(self._entries().ledger())

    @action("get", gives=Line, many=True, path="journal", name="journal")
    def all_entries(self) -> Sequence[ledger.Line]:
        """Every change to the sheet, oldest first."""
        return ledger.running(self._entries())
