from django.shortcuts import get_object_or_404
from rest_framework import serializers as s
from rest_framework.response import Response

from story.models import CalendarFeed
from story.services import feeds
from web.common.api import ChronicleViewSet, route
from web.common.once import unrecorded
from web.common.serializers import Serializer
from web.door.calendar import feed_url


class Feed(Serializer):
    url = s.CharField(help_text="Whoever has it reads the games’ times and places.")


class Feeds(ChronicleViewSet):
    """The caller's private calendar feed."""

    def _reply(self, feed: CalendarFeed) -> Response:
        return unrecorded(Response({"url": feed_url(self.request, feed)}))

    @route(gives=Feed)
    def read(self) -> Response:
        return self._reply(get_object_or_404(CalendarFeed, member=self.member))

    @route(gives=Feed)
    def open(self) -> Response:
        """Makes it, unless she has one."""
        return self._reply(feeds.open_feed(self.member))

    @route()
    def revoke(self) -> None:
        feeds.revoke_feed(self.member)
