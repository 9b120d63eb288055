from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework import serializers as s

from chronicles import models
from chronicles.models import Member, Role
from chronicles.queries.members import member_or_404
from chronicles.queries.settings import house_rules_in_force, introduction_of, webhook_of
from chronicles.services.chronicles import (
    change_chronicle,
    create_chronicle,
    set_webhook,
    write_introduction,
)
from rulebook.rulesets.rules import RULESETS
from web.chronicle.api.house_rules import HouseRules
from web.common.api import ChronicleViewSet, SiteViewSet, route
from web.common.serializers import Prose, Serializer


class ChronicleChange(Serializer):
    name = s.CharField(max_length=120)
    time_zone = s.CharField(max_length=64)
    latitude = s.FloatField(required=False, allow_null=True)
    longitude = s.FloatField(required=False, allow_null=True)
    house_rules = HouseRules(required=False)


class NewChronicle(ChronicleChange):
    ruleset = s.ChoiceField(RULESETS, default=RULESETS[0])


class Chronicle(NewChronicle):
    id = s.UUIDField()
    role = s.ChoiceField(Role.values, help_text="The caller's.")

    def to_representation(self, member: Member) -> dict[str, Any]:
        chronicle = member.chronicle
        more = {"role": member.role, "house_rules": house_rules_in_force(chronicle)}
        return super().to_representation(vars(chronicle) | more)


class Chronicles(SiteViewSet):
    @route(gives=Chronicle, many=True)
    def list(self) -> QuerySet[Member]:
        mine = self.user.memberships.present().select_related("chronicle")
        return mine.order_by("chronicle__name", "id")

    @route(NewChronicle, Chronicle, status=201)
    def create(self, **fields: Any) -> Member:
        return create_chronicle(self.user, **fields)

    @route(gives=Chronicle)
    def retrieve(self) -> Member:
        return member_or_404(self.user, self.kwargs["id"])

    @route(ChronicleChange, Chronicle)
    def partial_update(self, **fields: Any) -> Member:
        member = member_or_404(self.user, self.kwargs["id"])
        if self.request.data.get("ruleset", member.chronicle.ruleset) != member.chronicle.ruleset:
            raise ValidationError({"ruleset": _("This cannot be changed later.")})
        change_chronicle(member, **fields)
        return member


class Introduction(Serializer):
    welcome = Prose()
    conduct = Prose()
    rulings = Prose()


class Introductions(ChronicleViewSet):
    """The chronicle's own page, in Markdown. Whoever holds an invite can read it."""

    @route(gives=Introduction)
    def read(self) -> models.Introduction:
        return introduction_of(self.member.chronicle)

    @route(Introduction, Introduction, role=Role.STORYTELLER)
    def write(self, **parts: str) -> models.Introduction:
        return write_introduction(self.member, **parts)


class Discord(Serializer):
    url = s.CharField(
        max_length=400, allow_blank=True, write_only=True, help_text="Empty removes it."
    )
    connected = s.BooleanField(read_only=True)
    failure = s.CharField(read_only=True, help_text="Why the last message failed, if it did.")


class Webhooks(ChronicleViewSet):
    """It gets notices for everybody, new games and deadlines. Its address is never given back."""

    role = Role.ADMIN

    def _state(self) -> dict[str, Any]:
        webhook = webhook_of(self.member.chronicle)
        return {"connected": bool(webhook), "failure": webhook.failure if webhook else ""}

    @route(gives=Discord)
    def read(self) -> dict[str, Any]:
        return self._state()

    @route(Discord, Discord)
    def write(self, url: str | None = None) -> dict[str, Any]:
        if url is not None:
            set_webhook(self.member, url)
        return self._state()


class LogLine(Serializer):
    id = s.UUIDField()
    at = s.DateTimeField(source="created_at")
    by = s.CharField()
    text = s.CharField(source="__str__")


class Log(ChronicleViewSet):
    """Who changed the chronicle's people, rules and catalogue; newest first."""

    role = Role.ADMIN

    @route(gives=LogLine, many=True)
    def list(self) -> QuerySet[models.LogLine]:
        return self.member.chronicle.log.select_related("by__user", "about__user")
