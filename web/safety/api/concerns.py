from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers as s
from rest_framework.response import Response

from chronicles import models
from chronicles.models.concerns import MAX_LENGTH
from chronicles.queries.safety import concerns_of
from chronicles.services import concerns
from web.common.api import ChronicleViewSet, extra_route, lists, retrieves, route
from web.common.once import recorded_as
from web.common.safety import for_safety
from web.common.serializers import Serializer


class NewConcern(Serializer):
    text = s.CharField(max_length=MAX_LENGTH)
    not_for = s.ListField(child=s.UUIDField(), required=False, max_length=100)


class Concern(Serializer):
    id = s.UUIDField()
    text = s.CharField()
    by = s.CharField()
    created_at = s.DateTimeField()
    not_for = s.SerializerMethodField()
    readers = s.SerializerMethodField(help_text="If it is empty, nobody has been told.")
    sealed = s.BooleanField(help_text="Closed to its writer since her password was reset.")

    def get_not_for(self, concern: models.Concern) -> list[UUID]:
        return [x.pk for x in concern.not_for.all()]

    def get_readers(self, concern: models.Concern) -> list[UUID]:
        return [x.member_id for x in concern.readers.all()]


class ConcernMessage(Serializer):
    id = s.UUIDField(read_only=True)
    text = s.CharField(max_length=MAX_LENGTH)
    by = s.CharField(read_only=True)
    created_at = s.DateTimeField(read_only=True)


class WhichMember(Serializer):
    member = s.UUIDField()  # type: ignore[assignment]


def _confidential(reply: Serializer, status: int = 200) -> Response:
    return recorded_as(Response(reply.data, status), {"id": reply.data["id"]})


@for_safety
class Concerns(ChronicleViewSet):
    """Confidential reports. A POST that is repeated with its key is answered with the id alone."""

    list = lists(Concern)
    retrieve = retrieves(Concern)

    def get_queryset(self) -> QuerySet[models.Concern]:
        return concerns_of(self.member)

    @route(NewConcern, Concern, status=201)
    def create(self, **fields: Any) -> Response:
        return _confidential(Concern(concerns.raise_concern(self.member, **fields)), 201)

    @route()
    def destroy(self) -> None:
        concerns.delete_concern(self.member, self.get_object())

    @extra_route("get", gives=ConcernMessage, many=True)
    def messages(self) -> QuerySet[models.ConcernMessage]:
        return self.find(self.get_queryset()).messages.select_related("by__user")

    @messages.mapping.post
    @route(ConcernMessage, ConcernMessage, status=201)
    def add_message(self, text: str) -> Response:
        message = concerns.add_message(self.member, self.get_object(), text)
        return _confidential(ConcernMessage(message), 201)

    @extra_route("post", WhichMember, Concern, path="let-in")
    def let_in(self, member: UUID) -> Response:
        """Its writer lets one more holder of the safety duty read it."""
        return _confidential(Concern(concerns.let_in(self.member, self.get_object(), member)))

    @extra_route("post", WhichMember, Concern, path="leave-out")
    def leave_out(self, member: UUID) -> Response:
        return _confidential(Concern(concerns.leave_out(self.member, self.get_object(), member)))

    @extra_route("post", gives=Concern)
    def reopen(self) -> Response:
        """A reader gives a sealed report back to its writer."""
        return _confidential(Concern(concerns.reopen(self.member, self.get_object())))
