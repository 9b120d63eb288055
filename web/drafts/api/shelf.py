from typing import Any

from django.http import Http404
from rest_framework import serializers as s

from characters.models import Character
from characters.queries.story import STORY_NAMES
from characters.services.sheets import edited
from chronicles import models
from chronicles.core.services import locked
from chronicles.models import Permission, Role
from disciplines.queries.shelf import ShelfItem, shelf, shelf_item, walk_in_invite
from disciplines.services import shelf as services
from web.common.api import ChronicleViewSet, extra_route, route
from web.common.serializers import Serializer, Shown, Summary
from web.downtime.api.periods import Named
from web.people.api.invites import Invite
from web.sheets.api import serializers

SHEET_FIELDS = (
    *serializers.RATED,
    *STORY_NAMES,
    *("generation", "chosen_discipline", "powers"),
    *("sect", "predator_type", "covenant", "mask", "dirge"),
)


class ReadyMadeChange(serializers.NewCharacter):
    """As for a character. What it leaves open is filled in, and the result must be legal."""

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        return {name: fields[name] for name in SHEET_FIELDS}


class ReadyMade(ReadyMadeChange):
    def get_fields(self) -> dict[str, Any]:
        return {
            "slug": s.CharField(),
            "clan": s.CharField(),
            "on_shelf": s.BooleanField(),
            "faults": s.ListField(child=s.CharField(), help_text="Why the rules now refuse it."),
            "potency": s.IntegerField(),
            "humanity": s.IntegerField(),
            "shown": Summary(),
            **super().get_fields(),
        }

    def to_representation(self, item: ShelfItem) -> dict[str, Any]:
        facts = serializers.sheet_facts(self.member.rules, item.sheet)
        facts |= {part: getattr(item.character, part) for part in STORY_NAMES}
        facts |= {"slug": item.slug, "clan": item.row.clan, "on_shelf": item.row.on_shelf}
        return super().to_representation(facts | {"faults": item.faults, "shown": item.summary})


class NewReadyMade(Serializer):
    clan = s.CharField(max_length=80)
    concept = s.CharField(max_length=200)


class Taking(Shown):
    name = s.CharField(max_length=120)


class Shelf(ChronicleViewSet):
    """Ready-made characters. They are patterns: taking one makes a character."""

    lookup_value_converter = "slug"
    lookup_url_kwarg = "slug"

    @route(gives=ReadyMade, many=True)
    def list(self) -> Any:
        return shelf(self.member)

    @route(gives=ReadyMade)
    def retrieve(self) -> ShelfItem:
        return shelf_item(self.member, self.kwargs["slug"])

    @route(NewReadyMade, ReadyMade, status=201, role=Role.STORYTELLER)
    def create(self, **fields: Any) -> ShelfItem:
        return services.add_ready_made(self.member, **fields)

    @route(ReadyMadeChange, ReadyMade, role=Role.STORYTELLER)
    def partial_update(self, **fields: Any) -> ShelfItem:
        member = self.member
        with locked(member), serializers.faults_by_field():
            item = shelf_item(member, self.kwargs["slug"])
            asked = serializers.edited_sheet(member.rules, item.sheet, fields)
            edits = {key: new for key, (_old, new) in item.sheet.changes_to(asked).items()}
            sheet = edited(member.rules, item.character, edits)
            told = {part: fields[part] for part in STORY_NAMES if part in fields}
            return services.edit_ready_made(member, item.slug, sheet, told)

    @extra_route("post", gives=ReadyMade, path="take-off", role=Role.STORYTELLER)
    def take_off(self) -> ShelfItem:
        return services.set_on_shelf(self.member, self.kwargs["slug"], on_shelf=False)

    @extra_route("post", gives=ReadyMade, path="put-back", role=Role.STORYTELLER)
    def put_back(self) -> ShelfItem:
        return services.set_on_shelf(self.member, self.kwargs["slug"], on_shelf=True)

    @extra_route("post", Taking, Named, status=201)
    def take(self, **fields: Any) -> Character:
        """A character of your own, in play at once. 409 if you have one, or have taken one."""
        return services.take_ready_made(self.member, self.kwargs["slug"], **fields)


class WalkInCode(ChronicleViewSet):
    role = Permission.WORK_DOOR

    @extra_route("get", gives=Invite, detail=False)
    def current(self) -> models.Invite:
        """The invite that leads to the shelf. 404 while there is none."""
        if not (invite := walk_in_invite(self.member)):
            raise Http404
        return invite

    @route(gives=Invite, role=Role.STORYTELLER)
    def create(self) -> models.Invite:
        """Makes that invite, unless there is one."""
        return services.open_walk_in_code(self.member)
