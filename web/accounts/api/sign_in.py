from django.db.models import QuerySet
from rest_framework import serializers as s
from rest_framework.permissions import AllowAny

from chronicles import models
from chronicles.services import discord_accounts, sign_in_links
from web.accounts.api.accounts import Forgotten
from web.common.api import SiteViewSet, lists, route
from web.common.serializers import Serializer


class SignInLinks(SiteViewSet):
    permission_classes = [AllowAny]

    @route(Forgotten)
    def create(self, name: str) -> None:
        """Mails a link, and answers the same for any name. 409 if no mail can be sent."""
        sign_in_links.mail_link(name)


class DiscordAccount(Serializer):
    id = s.UUIDField()
    discord_id = s.CharField()
    name = s.CharField()


class DiscordAccounts(SiteViewSet):
    """The one that signs the caller in, if any. Linking one takes a browser."""

    list = lists(DiscordAccount)

    def get_queryset(self) -> QuerySet[models.DiscordAccount]:
        return models.DiscordAccount.objects.filter(user=self.user).order_by("id")

    @route()
    def destroy(self) -> None:
        """409 while the account has no password."""
        self.get_object()
        discord_accounts.unlink(self.user)
