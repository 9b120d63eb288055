from django.db.models import QuerySet
from rest_framework import serializers as s

from chronicles.models import Message, Role
from chronicles.services import undelivered
from web.common.api import ChronicleViewSet, extra_route, lists, route
from web.common.serializers import Serializer


class Failure(Serializer):
    id = s.UUIDField()
    channel = s.ChoiceField(Message.Channel.values)
    recipient = s.CharField(allow_blank=True)
    subject = s.CharField()
    failure = s.CharField()
    failed_at = s.DateTimeField()
    next_try = s.DateTimeField(source="due_at", allow_null=True, help_text="Null once given up.")


class Undelivered(ChronicleViewSet):
    """Mail, push and Discord posts whose last try failed."""

    role = Role.ADMIN
    list = lists(Failure)

    def get_queryset(self) -> QuerySet[Message]:
        return Message.objects.visible_to(self.member).failed().select_related("user").reverse()

    @extra_route("post")
    def send(self) -> None:
        """Tries again at once, and for another day."""
        undelivered.send_again(self.member, self.get_object())

    @route()
    def destroy(self) -> None:
        undelivered.discard(self.member, self.get_object())
