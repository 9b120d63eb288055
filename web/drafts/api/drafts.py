from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from characters.models import Character, Status
from characters.models.character import UNAPPROVED
from chronicles.models import Role
from disciplines.queries.drafts import DraftBuyer
from disciplines.queries.steps import STEPS
from disciplines.services import drafts
from disciplines.services.drafts import allow_rewrite
from web.common.api import ChronicleViewSet, extra_route, lists, retrieves, route
from web.common.serializers import Overrulable, Reason, Serializer, Shown, Summary, Xp
from web.downtime.api.periods import Named
from web.learning.api.learning import Wanted, wanted
from web.learning.api.plans import Refusal
from web.sheets.api import serializers


class NewDraft(Serializer):
    name = s.CharField(max_length=120)
    clan = serializers.OptionalSlug()
    creature = s.ChoiceField(["vampire", "ghoul"], required=False)


class DraftCount(Serializer):
    part = s.CharField()
    wanted = s.CharField()
    found = s.CharField()
    met = s.BooleanField()
    left = s.CharField(allow_blank=True, help_text="What is still to be taken.")


class DraftChange(Serializer):
    what = s.CharField()
    before = s.CharField(allow_blank=True)
    after = s.CharField(allow_blank=True)


class StartingPurchase(Serializer):
    trait = s.CharField(source="purchase.trait")
    power = s.CharField(source="purchase.power", allow_blank=True)
    rating = s.IntegerField(source="terms.rating")
    cost = Xp(source="terms.cost")
    refusals = Refusal(many=True)


class Draft(Serializer):
    id = s.UUIDField(source="character.id", help_text="The character's.")
    name = s.CharField(source="character.name")
    status = s.ChoiceField(Status.values, source="character.status")
    note = s.CharField(source="draft.note", allow_blank=True)
    counts = DraftCount(many=True)
    refusals = Refusal(many=True, source="breaches", help_text="What the lists refuse.")
    flags = s.SerializerMethodField()
    changes = s.SerializerMethodField(help_text="For storytellers: since it was sent back.")
    rewrite_of = s.UUIDField(source="character.rewrite_of_id", allow_null=True)
    rewritten = DraftChange(many=True, help_text="How a rewrite differs from the sheet in play.")
    purchases = StartingPurchase(many=True, source="priced")
    xp = serializers.Balance(source="balance")
    shown = Summary(source="summary")

    @extend_schema_field(Refusal(many=True))
    def get_flags(self, buyer: DraftBuyer) -> object:
        return Refusal(buyer.flags_to(self.member), many=True).data

    @extend_schema_field(DraftChange(many=True))
    def get_changes(self, buyer: DraftBuyer) -> object:
        return DraftChange(buyer.changes(self.member), many=True).data

    def to_representation(self, character: Character) -> dict[str, Any]:
        return super().to_representation(DraftBuyer(self.member.rules, character))


class Bought(Serializer):
    trait = s.CharField(max_length=100)
    rating = s.IntegerField()


class Step(Serializer):
    step = s.ChoiceField(list(STEPS), required=False, help_text="Leave it out for all of them.")


class Approval(Overrulable, Shown):
    pass


class Note(Shown):
    reason = Reason(required=False, help_text="For the player. Needed to send it back.")


class Drafts(ChronicleViewSet):
    """Characters in the making. Their dots are set with `PATCH characters/{id}/`."""

    list = lists(Named)
    retrieve = retrieves(Draft)

    def _one(self) -> Character:
        return self.find(Character.objects.open_to(self.member))

    def get_queryset(self) -> QuerySet[Character]:
        return Character.objects.open_to(self.member).filter(status__in=UNAPPROVED)

    @route(NewDraft, Draft, status=201)
    def create(self, **fields: Any) -> Character:
        return drafts.start_draft(self.member, **fields)

    @extra_route("post", Step, Draft)
    def fill(self, step: str = "") -> Character:
        """Adds what is still to be chosen, to suit her clan. It takes nothing away."""
        drafts.fill_draft(self.member, self._one(), step)
        return self._one()

    @extra_route("post", Shown, Draft)
    def clear(self, **fields: Any) -> Character:
        """Takes back every dot, choice and purchase. Her name, clan and story stay."""
        return drafts.clear_draft(self.member, self._one(), **fields)

    @extra_route("post", Wanted, Draft)
    def spend(self, shown: str | None = None, **fields: Any) -> Character:
        purchase = wanted(self.member, **fields)
        return drafts.spend_starting_xp(self.member, self._one(), purchase, shown)

    @extra_route("post", Bought, Draft)
    def unspend(self, **fields: Any) -> Character:
        return drafts.unspend_starting_xp(self.member, self._one(), **fields)

    @extra_route("post", Shown, Draft)
    def submit(self, **fields: Any) -> Character:
        return drafts.submit_draft(self.member, self._one(), **fields)

    @extra_route("post", Note, Draft, path="return", name="return")
    def send_back(self, **fields: Any) -> Character:
        return drafts.return_draft(self.member, self._one(), **fields)

    @extra_route("post", Note, Draft)
    def discard(self, **fields: Any) -> Character:
        return drafts.discard_draft(self.member, self._one(), **fields)

    @extra_route("post", Approval, Draft, role=Role.STORYTELLER)
    def approve(self, **fields: Any) -> Character:
        """For a rewrite, the reply is the character who keeps her id."""
        return drafts.approve_draft(self.member, self._one(), **fields)


class Rewrites(ChronicleViewSet):
    @extra_route("post", gives=Draft, status=201, role=Role.STORYTELLER)
    def rewrite(self) -> Character:
        """A draft with all the XP that she has earned. 409 if one is open already."""
        return allow_rewrite(self.member, Character(pk=self.kwargs["id"]))

    @extra_route("post", gives=Draft, status=201)
    def rebuild(self) -> Character:
        """The same, for the player of a ready-made character. 403 once it has been rewritten."""
        return allow_rewrite(self.member, Character(pk=self.kwargs["id"]))
