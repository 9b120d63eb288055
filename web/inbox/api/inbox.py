from collections.abc import Sequence

from rest_framework import serializers as s

from characters.models import News
from story.queries.inbox import Item, inbox_of
from story.services import inbox
from web.common.api import ChronicleViewSet, extra_route, route
from web.common.serializers import Serializer


class InboxItem(Serializer):
    id = s.UUIDField()
    kind = s.ChoiceField(News.Kind.values)
    text = s.CharField()
    read = s.BooleanField(help_text="Also once what it asks has been answered.")
    at = s.DateTimeField()
    about = s.UUIDField(source="row.about", allow_null=True, help_text="Its record’s id.")


class Inbox(ChronicleViewSet):
    """The caller's own news."""

    @route(gives=InboxItem, many=True)
    def list(self) -> Sequence[Item]:
        """Newest first."""
        return inbox_of(self.member)

    @extra_route("post", gives=InboxItem)
    def read(self) -> Item:
        return inbox.mark_read(self.member, News(pk=self.kwargs["id"]))
