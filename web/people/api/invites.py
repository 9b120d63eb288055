from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from rest_framework import serializers as s

from characters.models import Character
from characters.services import claims
from chronicles import models
from chronicles.models import Member
from chronicles.services.invites import find_invite, mail_invite, revoke_invite
from web.common.api import ChronicleViewSet, SiteViewSet, extra_route, lists, retrieves, route
from web.common.pages import public_url
from web.common.serializers import Ref, Serializer


class NewInvite(Serializer):
    role = s.ChoiceField(models.Role.values, required=False)
    duties = s.ListField(
        child=s.ChoiceField(models.Duty.values), max_length=len(models.Duty), required=False
    )
    days = s.IntegerField(required=False, min_value=1, max_value=365)
    uses = s.IntegerField(
        required=False,
        min_value=1,
        max_value=10_000,
        help_text="By default no limit for players, and 1 for staff, a duty or a character.",
    )
    character = Ref(Character.objects.open_to, required=False, allow_null=True)


class Invite(Serializer):
    id = s.UUIDField()
    code = s.CharField()
    url = s.SerializerMethodField()
    role = s.ChoiceField(models.Role.values)
    duties = s.ListField(child=s.ChoiceField(models.Duty.values))
    character = s.UUIDField(source="promise.character_id", allow_null=True)
    uses_left = s.IntegerField(allow_null=True)
    expires_at = s.DateTimeField()
    revoked_at = s.DateTimeField(allow_null=True)

    def get_url(self, invite: models.Invite) -> str:
        return public_url(self.context["request"], reverse("join", args=[invite.code]))


class Addressee(Serializer):
    address = s.EmailField(max_length=254)


class Invites(ChronicleViewSet):
    role = models.Role.STORYTELLER

    list = lists(Invite)
    retrieve = retrieves(Invite)

    def get_queryset(self) -> QuerySet[models.Invite]:
        return models.Invite.objects.visible_to(self.member).select_related("promise")

    @route(NewInvite, Invite, status=201)
    def create(self, **fields: Any) -> models.Invite:
        return claims.invite(self.member, **fields)

    @extra_route("post", gives=Invite)
    def revoke(self) -> models.Invite:
        return revoke_invite(self.member, self.get_object())

    @extra_route("post", Addressee)
    def mail(self, address: str) -> None:
        """Sends the invite's link. 409 where the site sends no mail."""
        mail_invite(self.member, self.get_object(), address)


class Joined(Serializer):
    id = s.UUIDField(help_text="The membership.")
    chronicle = s.UUIDField(source="chronicle_id")
    role = s.ChoiceField(models.Role.values)


class Joining(SiteViewSet):
    lookup_value_converter = "slug"
    lookup_url_kwarg = "code"

    @extra_route("post", gives=Joined)
    def accept(self) -> Member:
        return claims.accept_invite(self.user, find_invite(self.kwargs["code"], str(self.user.pk)))
