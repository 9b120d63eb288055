from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s

from chronicles.models import Role
from story import models
from story.queries.notices import as_heard, recipients
from story.services import notices
from web.common.api import ChronicleViewSet, extra_route, lists, retrieves, route
from web.common.serializers import Batched, Prose, Reason, Serializer, Shown, Summary


class Audience(Serializer):
    """Either `everyone`, or whoever fits any of the others. `having` and `has` count as one."""

    everyone = s.BooleanField(required=False)
    characters = s.ListField(child=s.UUIDField(), required=False)
    groups = s.ListField(child=s.UUIDField(), required=False)
    game = s.UUIDField(required=False, help_text="Those who came.")
    coming = s.UUIDField(required=False, help_text="Those who have said yes to this game.")
    having = s.DictField(
        child=s.IntegerField(), required=False, help_text="{trait: dots}, all met."
    )
    has = s.CharField(required=False, help_text="In words, as `characters/?has=` reads them.")


class Addressed(Serializer):
    to = Audience()


class NoticeChange(Addressed):
    text = s.CharField(max_length=20_000)
    truth = Prose()
    source = Reason(required=False, allow_blank=True)  # type: ignore[assignment]
    rumour = s.BooleanField(required=False, help_text="By default, if it has a truth or a source.")


class NewNotice(NoticeChange, Shown):
    hold = s.BooleanField(required=False, help_text="Until it, or the answers, are released.")


class Notice(Batched):
    """A player gets the first five."""

    id = s.UUIDField()
    text = s.CharField()
    rumour = s.BooleanField()
    sent_at = s.DateTimeField(allow_null=True, help_text="Null while it is held.")
    read = s.BooleanField()
    to = Audience(required=False)
    truth = s.CharField(required=False, allow_blank=True)
    source = s.CharField(required=False, allow_blank=True)  # type: ignore[assignment]

    def facts(self, records: Sequence[models.Notice]) -> dict[Any, dict[str, Any]]:
        found = {x.id: dict(vars(x)) for x in as_heard(self.member, records)}
        for x in records if self.member.is_storyteller else ():
            found[x.pk] |= {"to": x.audience, "truth": x.truth, "source": x.source}
        return found


class Reach(Serializer):
    characters = s.ListField(child=s.UUIDField())
    members = s.ListField(child=s.UUIDField(), help_text="Players who have no character in play.")
    shown = Summary()


class Recipient(Serializer):
    character = s.UUIDField(source="character_id", allow_null=True)
    member = s.UUIDField(source="member_id", allow_null=True)  # type: ignore[assignment]
    read_at = s.DateTimeField(allow_null=True)


class Notices(ChronicleViewSet):
    """Notices and rumours. A player gets those that have reached her or her characters."""

    list = lists(Notice)
    retrieve = retrieves(Notice)

    def get_queryset(self) -> QuerySet[models.Notice]:
        return models.Notice.objects.visible_to(self.member)

    @route(NewNotice, Notice, status=201, role=Role.STORYTELLER)
    def create(self, **fields: Any) -> models.Notice:
        return notices.write_notice(self.member, **fields)

    @route(NoticeChange, Notice, role=Role.STORYTELLER)
    def partial_update(self, **fields: Any) -> models.Notice:
        """Once it is sent, only `truth` and `source` can change."""
        return notices.change_notice(self.member, self.get_object(), **fields)

    @route(role=Role.STORYTELLER)
    def destroy(self) -> None:
        """It leaves every player's pages."""
        notices.remove_notice(self.member, self.get_object())

    @extra_route("post", Addressed, Reach, role=Role.STORYTELLER, detail=False)
    def preview(self, to: dict[str, Any]) -> dict[str, Any]:
        """Who would get it now."""
        found = recipients(self.member, notices.read_audience(self.member, to))
        ids = {name: [x.pk for x in some] for name, some in vars(found).items()}
        return ids | {"shown": found.lines()}

    @extra_route("post", Shown, Notice, role=Role.STORYTELLER)
    def release(self, **fields: Any) -> models.Notice:
        return notices.release_notice(self.member, self.get_object(), **fields)

    @extra_route("post", gives=Notice)
    def read(self) -> models.Notice:
        return notices.mark_read(self.member, self.get_object())

    @extra_route("get", gives=Recipient, many=True, role=Role.STORYTELLER)
    def recipients(self) -> QuerySet[models.Delivery]:
        return self.find(self.get_queryset()).deliveries.order_by("character", "id")
