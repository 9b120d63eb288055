from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from rest_framework import serializers as s
from rest_framework.permissions import AllowAny
from rest_framework.response import Response

from chronicles.models import ApiToken, User
from chronicles.services import accounts, channels
from chronicles.services.deletion import delete_account
from web.common.api import SiteViewSet, extra_route, lists, retrieves, route
from web.common.once import unrecorded
from web.common.pages import public_url
from web.common.serializers import Serializer


class Token(Serializer):
    id = s.UUIDField(read_only=True)
    name = s.CharField(max_length=80)
    created_at = s.DateTimeField(read_only=True)


class NewToken(Token):
    key = s.CharField(help_text="Shown this once.")


class Tokens(SiteViewSet):
    """The caller's API tokens."""

    list = lists(Token)
    retrieve = retrieves(Token)

    def get_queryset(self) -> QuerySet[ApiToken]:
        return self.user.tokens.all()

    @route(Token, NewToken, status=201)
    def create(self, name: str) -> Response:
        token = accounts.make_token(
            self.user, name, self.request.headers.get("Idempotency-Key", "")
        )
        return unrecorded(Response(NewToken(token).data, 201))

    @route()
    def destroy(self) -> None:
        accounts.revoke_token(self.user, self.get_object())


class Account(Serializer):
    id = s.UUIDField(read_only=True)
    username = s.CharField(read_only=True)
    runs_site = s.BooleanField(read_only=True)
    may_create_chronicles = s.BooleanField()


class Confirmation(Serializer):
    password = s.CharField(
        write_only=True,
        required=False,
        allow_blank=True,
        trim_whitespace=False,
        max_length=200,
        help_text="The caller's, if the account has one.",
    )


class MailSettings(Serializer):
    email = s.EmailField(allow_blank=True, max_length=254)
    wants_mail = s.BooleanField(help_text="Whether to be mailed when something needs you.")
    confirmed = s.BooleanField(source="has_confirmed_email", read_only=True)


class MailChange(MailSettings, Confirmation):
    """A new address needs the password."""


class Language(Serializer):
    language = s.ChoiceField(
        settings.LANGUAGES, allow_blank=True, help_text="Blank follows `Accept-Language`."
    )


class Link(Serializer):
    url = s.CharField()


def secret_link(view: SiteViewSet, path: str) -> Response:
    return unrecorded(Response({"url": public_url(view.request, path)}))


class Accounts(SiteViewSet):
    """The caller's account. Whoever runs the site sees them all."""

    list = lists(Account)

    def get_queryset(self) -> QuerySet[User]:
        found = User.objects.order_by("handle")
        return found if self.user.runs_site else found.filter(pk=self.user.pk)

    @route(Account, Account)
    def partial_update(self, may_create_chronicles: bool | None = None) -> User:
        other: User = self.get_object()
        if may_create_chronicles is None:
            return other
        return accounts.allow_chronicles(self.user, other, may_create_chronicles)

    @extra_route("post", Confirmation, Link, path="reset-link")
    def reset_link(self, password: str = "") -> Response:
        """One for an account that runs the site needs the password."""
        path = accounts.operator_reset_link(self.user, self.get_object(), password)
        return secret_link(self, path)

    @extra_route("post", Confirmation, Account, path="share-site")
    def share_site(self, password: str = "") -> User:
        """Lets that account run the site too."""
        return accounts.share_site(self.user, self.get_object(), password)

    @extra_route("get", gives=MailSettings, detail=False)
    def mail(self) -> User:
        """The caller's own."""
        return self.user

    @mail.mapping.patch
    @route(MailChange, MailSettings)
    def change_mail(self, **fields: Any) -> User:
        return channels.set_mail(self.user, **fields)

    @extra_route("get", gives=Language, detail=False)
    def language(self) -> User:
        """Of the caller's pages, messages, mail and PDFs. Codes are the same in every language."""
        return self.user

    @language.mapping.patch
    @route(Language, Language)
    def change_language(self, language: str | None = None) -> User:
        return self.user if language is None else accounts.choose_language(self.user, language)

    @extra_route("post", Confirmation, path="delete", name="delete")
    def erase(self, password: str = "") -> Response:
        """Deletes the caller's own account. Their characters and history stay, unnamed."""
        delete_account(self.find(User.objects.filter(pk=self.user.pk)), password)
        return unrecorded(Response(status=204))


class Forgotten(Serializer):
    name = s.CharField(max_length=254, help_text="A username or an address.")


class PasswordResets(SiteViewSet):
    permission_classes = [AllowAny]

    @route(Forgotten)
    def create(self, name: str) -> None:
        """Mails a link, and answers the same for any name. 409 if no mail can be sent."""
        accounts.mail_reset_link(name)
