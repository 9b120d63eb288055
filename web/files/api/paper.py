from typing import Any

from django.http import HttpResponse
from rest_framework import serializers as s

from characters.models import Character
from chronicles.models import Role
from printing.queries import selection, stamps
from printing.queries.stamps import Check
from printing.services import invite_unclaimed
from story.models import Group
from web.common.api import extra_route, route
from web.common.serializers import Ref, Serializer
from web.files import documents
from web.files.api.files import Count, FileViewSet, gives_file
from web.xp.api.ledger import Entry


class Choice(Serializer):
    who = s.ChoiceField(list(selection.WHO), required=False, help_text="`present` needs `game`.")
    game = Ref(lambda member: member.chronicle.games.all(), required=False)
    group = Ref(Group.objects.visible_to, required=False, help_text="Only its members.")


class Unclaimed(Choice):
    characters = s.ListField(
        child=s.UUIDField(), required=False, max_length=selection.MAX_CHARACTERS
    )


class Order(Choice):
    document = s.ChoiceField(list(documents.DOCUMENTS), default="sheets")
    paper = s.ChoiceField(list(documents.PAPERS), required=False)
    characters = s.CharField(required=False, help_text="Ids, with commas between.")

    def validate_characters(self, ids: str) -> Any:
        return Unclaimed().fields["characters"].run_validation(ids.split(","))


class Printed(Serializer):
    character = Ref(Character.objects.open_to)
    stamp = s.SlugField(help_text="The last part of the URL in the sheet's QR code.")


class Currency(Serializer):
    current = s.BooleanField()
    since = Entry(many=True, help_text="The latest 50 journal entries since it was printed.")


class Paper(FileViewSet):
    @gives_file("pdf", operation_id="paper_print")
    @route(query=Order)
    def list(self, **order: Any) -> HttpResponse:
        """A player may print their own sheets, cards and badges, and the who's who (`court`)."""
        return documents.print_out(self.request, self.member, **order)

    @extra_route("post", Unclaimed, Count, role=Role.STORYTELLER, detail=False)
    def invites(self, **choice: Any) -> dict[str, Any]:
        """Makes the invites that slips carry, for those of these who have no player."""
        characters = selection.chosen(self.member, "slips", **choice)
        return {"characters": invite_unclaimed(self.member, characters)}

    @extra_route("get", gives=Currency, query=Printed, detail=False, path="check", name="check")
    def is_current(self, character: Character, stamp: str) -> Check:
        return stamps.check(self.member, character, stamp)
