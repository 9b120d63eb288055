from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers as s

from characters import models
from characters.models import Character
from characters.queries.claims import on_offer, roster_addresses
from characters.services import claims, roster_invites
from chronicles.models import Role
from web.common.api import ChronicleViewSet, extra_route, lists, retrieves, route
from web.common.serializers import Ref, Serializer


class NewClaim(Serializer):
    character = Ref(Character.objects.visible_to)


class Claim(Serializer):
    id = s.UUIDField()
    character = s.UUIDField(source="character_id")
    claimant = s.UUIDField(source="member_id", help_text="A member’s id.")
    status = s.ChoiceField(models.Claim.Status.values)
    created_at = s.DateTimeField()


class ClaimFilter(Serializer):
    status = s.ChoiceField(models.Claim.Status.values, required=False)


class OnOffer(Serializer):
    id = s.UUIDField()
    name = s.CharField()


class ManyClaims(Serializer):
    ids = s.ListField(child=s.UUIDField(), min_length=1, max_length=1000)


class Claims(ChronicleViewSet):
    """A member says that an unclaimed character is hers. A player gets only her own claims."""

    list = lists(Claim, ClaimFilter)
    retrieve = retrieves(Claim)

    def get_queryset(self) -> QuerySet[models.Claim]:
        return models.Claim.objects.visible_to(self.member)

    @route(NewClaim, Claim, status=201)
    def create(self, character: Character) -> models.Claim:
        return claims.claim(self.member, character)

    @extra_route("get", gives=OnOffer, many=True, detail=False)
    def offered(self) -> QuerySet[Character]:
        """The characters that may be claimed."""
        return on_offer(self.member)

    @extra_route("post", gives=Claim, role=Role.STORYTELLER)
    def confirm(self) -> models.Claim:
        """Hands the character over, and declines any other claim to her."""
        claims.confirm_claims(self.member, [self.get_object().pk])
        return self.find(self.get_queryset())

    @extra_route("post", gives=Claim, role=Role.STORYTELLER)
    def decline(self) -> models.Claim:
        claims.decline_claims(self.member, [self.get_object().pk])
        return self.find(self.get_queryset())

    @extra_route("post", gives=Claim)
    def withdraw(self) -> models.Claim:
        return claims.withdraw_claim(self.member, self.get_object())

    @extra_route("post", ManyClaims, detail=False, path="confirm-many", role=Role.STORYTELLER)
    def confirm_many(self, ids: tuple[UUID, ...]) -> None:
        """All or none."""
        claims.confirm_claims(self.member, ids)

    @extra_route("post", ManyClaims, detail=False, path="decline-many", role=Role.STORYTELLER)
    def decline_many(self, ids: tuple[UUID, ...]) -> None:
        claims.decline_claims(self.member, ids)


class NewRosterAddress(Serializer):
    character = Ref(Character.objects.open_to)
    address = s.EmailField(max_length=254, allow_blank=True, help_text="Blank forgets it.")


class RosterAddress(Serializer):
    character = s.UUIDField(source="character_id")
    address = s.EmailField()
    invited = s.BooleanField(help_text="A link that was mailed there still works.")


class Invited(Serializer):
    invited = s.IntegerField()


class RosterAddresses(ChronicleViewSet):
    """Where to invite the players of unclaimed characters."""

    role = Role.STORYTELLER

    list = lists(RosterAddress)

    def get_queryset(self) -> QuerySet[models.RosterAddress]:
        return roster_addresses(self.member)

    @route(NewRosterAddress)
    def create(self, character: Character, address: str) -> None:
        roster_invites.set_address(self.member, character, address)

    @extra_route("post", gives=Invited, detail=False)
    def invite(self) -> dict[str, int]:
        """Mails up to 200 who are not yet invited. 409 where the site sends no mail."""
        return {"invited": roster_invites.invite_roster(self.member)}
