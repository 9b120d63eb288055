from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s
from rest_framework.response import Response

from chronicles import models
from chronicles.services import members
from web.accounts.api.accounts import Link, secret_link
from web.common.api import ChronicleViewSet, extra_route, lists, retrieves, route
from web.common.serializers import Serializer


class Profile(Serializer):
    preferred_name = s.CharField(max_length=60, required=False, allow_blank=True)
    pronouns = s.CharField(max_length=40, required=False, allow_blank=True)


class Member(Serializer):
    id = s.UUIDField(read_only=True)
    username = s.CharField(source="__str__", read_only=True)
    role = s.ChoiceField(models.Role.values)
    duties = s.ListField(
        child=s.ChoiceField(models.Duty.values),
        max_length=len(models.Duty),
        help_text="All that they hold: a list that is sent replaces them.",
    )
    auditor = s.BooleanField(help_text="Whether `duties` has `auditor`.")
    playing = s.BooleanField(read_only=True)
    preferred_name = s.CharField(read_only=True)
    pronouns = s.CharField(read_only=True)


class Playing(Serializer):
    playing = s.BooleanField()


class Members(ChronicleViewSet):
    """Staff see everybody; a player sees themselves."""

    list = lists(Member)
    retrieve = retrieves(Member)

    def get_queryset(self) -> QuerySet[models.Member]:
        return models.Member.objects.visible_to(self.member).order_by("user__handle")

    @route(Member, Member)
    def partial_update(self, **fields: Any) -> models.Member:
        return members.change_member(self.member, self.get_object(), **fields)

    @route()
    def destroy(self) -> None:
        members.remove_member(self.member, self.get_object())

    @extra_route("post", gives=Link, path="reset-link")
    def reset_link(self) -> Response:
        return secret_link(self, members.issue_reset_link(self.member, self.get_object()))

    @extra_route("post", Playing, Member, detail=False)
    def playing(self, playing: bool) -> models.Member:
        """Staff and narrators put their powers aside and are players until they switch back."""
        return members.switch_playing(self.member, playing)

    @extra_route("post", Profile, Member, detail=False)
    def profile(self, **fields: str) -> models.Member:
        """The caller's own preferred name and pronouns."""
        return members.describe_self(self.member, **fields)
