from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s

from characters.models import Character
from chronicles.models import Role
from disciplines import models
from disciplines.queries import budget
from disciplines.queries.budget import open_budgets, silent_in
from disciplines.services import periods
from story.services import reminders
from web.common.api import ChronicleViewSet, extra_route, lists, retrieves, route
from web.common.serializers import Moment, Ref, Serializer


class Period(Serializer):
    id = s.UUIDField(read_only=True)
    name = s.CharField(max_length=120)
    opens_at = Moment()
    closes_at = Moment()
    actions = s.IntegerField(min_value=0, max_value=99, required=False)


class Allowance(Serializer):
    id = s.UUIDField(read_only=True)
    character = Ref(Character.objects.open_to)
    extra_actions = s.IntegerField(min_value=0, max_value=99, required=False)
    closes_at = Moment(required=False, allow_null=True)


class Named(Serializer):
    id = s.UUIDField()
    name = s.CharField()


class Reminded(Serializer):
    reminded = s.IntegerField(help_text="How many players were told.")


class Periods(ChronicleViewSet):
    list = lists(Period)
    retrieve = retrieves(Period)

    def get_queryset(self) -> QuerySet[models.Period]:
        return self.member.chronicle.periods.all()

    @route(Period, Period, status=201, role=Role.STORYTELLER)
    def create(self, **fields: Any) -> models.Period:
        return periods.open_period(self.member, **fields)

    @route(Period, Period, role=Role.STORYTELLER)
    def partial_update(self, **fields: Any) -> models.Period:
        return periods.change_period(self.member, self.get_object(), **fields)

    @extra_route("get", gives=Allowance, many=True)
    def allowances(self) -> QuerySet[models.Allowance]:
        mine = Character.objects.open_to(self.member)
        found = models.Allowance.objects.filter(period=self.get_object(), character__in=mine)
        return found.select_related("character")

    @allowances.mapping.post
    @route(Allowance, Allowance, status=201, role=Role.STORYTELLER)
    def allow(self, **fields: Any) -> models.Allowance:
        """Extra actions or a later deadline for one character.

        Given one, the other stays as it was. Given neither, both are taken away.
        """
        if fields.keys() == {"character"}:
            fields |= {"extra_actions": 0, "closes_at": None}
        return periods.grant_allowance(self.member, self.get_object(), **fields)

    @extra_route("get", gives=Named, many=True, role=Role.STORYTELLER)
    def unsubmitted(self) -> QuerySet[Character]:
        """Players' characters who have used none of their actions."""
        return silent_in(self.get_object())

    @extra_route("post", gives=Reminded, role=Role.STORYTELLER)
    def remind(self) -> dict[str, int]:
        """Tells their players, if they have time left and were not reminded in the last hour."""
        return {"reminded": reminders.remind(self.member, self.get_object())}


class ForCharacter(Serializer):
    character = Ref(Character.objects.open_to)


class Budget(Serializer):
    period = s.UUIDField(source="period.id")
    total = s.IntegerField()
    left = s.IntegerField()
    closes_at = s.DateTimeField()


class Budgets(ChronicleViewSet):
    @route(gives=Budget, many=True, query=ForCharacter)
    def list(self, character: Character) -> Sequence[budget.Budget]:
        """A character's actions in each period that is open to them."""
        return open_budgets(character)
