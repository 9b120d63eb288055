from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s

from characters.models import Character
from chronicles.models import Role
from story import models
from story.queries.boons import KnownEvent, history, known_boons, with_parties
from story.queries.groups import keeps_court, members_of
from story.services import boons, groups
from web.common.api import ChronicleViewSet, extra_route, lists, retrieves, route
from web.common.serializers import (
    Batched,
    Dated,
    Overrulable,
    Prose,
    Reason,
    Ref,
    Serializer,
    Shown,
    Summary,
)


class NewGroup(Serializer):
    name = s.CharField(max_length=120)
    kind = s.ChoiceField(models.Group.Kind.values)
    members = s.ListField(child=s.UUIDField(), required=False, max_length=10_000)
    description = Prose()
    secret = s.BooleanField(required=False)
    keeps_court = s.BooleanField(required=False, help_text="Only of an office.")


class Group(NewGroup, Batched):
    """A player is given only the members who are listed, and her own."""

    id = s.UUIDField()

    def facts(self, records: Sequence[models.Group]) -> dict[Any, dict[str, Any]]:
        members = members_of(self.member, records)
        return {x.pk: vars(x) | {"members": members[x.pk]} for x in records}


class Groups(ChronicleViewSet):
    """A secret group exists only for its members' players and for staff."""

    list = lists(Group)
    retrieve = retrieves(Group)

    def get_queryset(self) -> QuerySet[models.Group]:
        return models.Group.objects.visible_to(self.member)

    @route(NewGroup, Group, status=201, role=Role.STORYTELLER)
    def create(self, **fields: Any) -> models.Group:
        return groups.create_group(self.member, **fields)

    @route(NewGroup, Group, role=Role.STORYTELLER)
    def partial_update(self, **fields: Any) -> models.Group:
        """`members` replaces them all."""
        return groups.change_group(self.member, self.get_object(), **fields)

    @route(role=Role.STORYTELLER)
    def destroy(self) -> None:
        groups.remove_group(self.member, self.get_object())


class NewBoon(Overrulable, Dated):
    creditor = Ref(Character.objects.visible_to)
    debtor = Ref(Character.objects.visible_to)
    level = s.ChoiceField(models.Boon.Level.values)
    reason = Reason(required=False, allow_blank=True)
    secret = s.BooleanField(required=False)


class Boon(Batched):
    """A party whom the caller does not know of is null. A belief has only a `reason`."""

    id = s.UUIDField()
    creditor = s.UUIDField(source="creditor.id", allow_null=True)
    debtor = s.UUIDField(source="debtor.id", allow_null=True)
    level = s.ChoiceField(models.Boon.Level.values, allow_blank=True)
    status = s.ChoiceField(models.Boon.Status.values)
    reason = s.CharField(allow_blank=True)
    secret = s.BooleanField()
    at = s.DateTimeField()
    unsettled = s.BooleanField(help_text="A party is dead, so it waits for the Harpy or staff.")
    moves = s.ListField(child=s.CharField(), help_text="What the caller can do with it now.")
    shown = Summary(source="summary")

    def facts(self, records: Sequence[models.Boon]) -> dict[Any, dict[str, Any]]:
        return {x.id: vars(x) for x in known_boons(self.member, records, keeps_court(self.member))}


class BoonEvent(Serializer):
    move = s.ChoiceField(models.BoonEvent.Move.values)
    at = s.DateTimeField()
    by = s.CharField(help_text="Only staff are told the member.")
    creditor = s.UUIDField(source="creditor.id", allow_null=True, help_text="After the move.")
    note = s.CharField(allow_blank=True)


class BoonQuery(Serializer):
    creditor = Ref(Character.objects.visible_to, required=False)
    debtor = Ref(Character.objects.visible_to, required=False)
    status = s.ChoiceField(models.Boon.Status.values, required=False)


class BoonMove(Overrulable, Shown):
    note = Reason(required=False, allow_blank=True, help_text="For its history. `void` needs one.")


class Transfer(BoonMove):
    to = Ref(Character.objects.visible_to)


def _move(name: str, doc: str, takes: type[Serializer] = BoonMove) -> Any:
    def move(view: "Boons", **fields: Any) -> models.Boon:
        return boons.move_boon(view.member, models.Boon(pk=view.kwargs["id"]), name, **fields)

    move.__name__ = name
    move.__doc__ = doc
    return extra_route("post", takes, Boon)(move)


class Boons(ChronicleViewSet):
    """The public register, and the caller's own. The Harpy and staff may make any move."""

    retrieve = retrieves(Boon)
    confirm = _move("confirm", "The debtor owns the debt.")
    decline = _move("decline", "The debtor denies it.")
    withdraw = _move("withdraw", "The creditor takes back one that is not confirmed.")
    call = _move("call", "The creditor calls it in.")
    repay = _move("repay", "The creditor marks it repaid.")
    transfer = _move("transfer", "The creditor passes it on.", Transfer)
    void = _move("void", "A ruling of the Harpy or staff.")
    reopen = _move("reopen", "The Harpy or staff undo its closing.")

    def get_queryset(self) -> QuerySet[models.Boon]:
        return with_parties(models.Boon.objects.known_to(self.member))

    @route(gives=Boon, many=True, query=BoonQuery)
    def list(self, **filters: Any) -> QuerySet[models.Boon]:
        if not filters:
            return self.get_queryset()
        return with_parties(models.Boon.objects.visible_to(self.member).filter(**filters))

    @route(NewBoon, Boon, status=201)
    def create(self, **fields: Any) -> models.Boon:
        """From the creditor it is `pending`. From the debtor, the Harpy or staff it is `owed`."""
        return boons.record_boon(self.member, **fields)

    @extra_route("get", gives=BoonEvent, many=True)
    def history(self) -> Sequence[KnownEvent]:
        return history(self.member, self.get_object())
