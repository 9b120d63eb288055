from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from rest_framework import serializers as s

from characters.models import Character
from chronicles.core.shown import as_shown
from chronicles.core.web.api import ChronicleViewSet, action, lists, retrieves, route
from chronicles.core.web.serializers import Moment, Overrulable, Ref, Serializer, Shown
from chronicles.models import Role
from disciplines import models
from disciplines.models import DowntimeAction
from disciplines.queries import budget, summaries
from disciplines.queries.budget import open_budgets, silent_in
from disciplines.services import actions, periods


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

    @action("get", gives=Allowance, many=True)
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

    @action("get", gives=Named, many=True, role=Role.STORYTELLER)
    def unsubmitted(self) -> QuerySet[Character]:
        """Players' characters who have used none of their actions."""
        return silent_in(self.get_object())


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


class Written(Serializer):
    text = s.CharField(max_length=20_000, allow_blank=True)


class Text(Written):
    seen = s.CharField(
        max_length=20_000,
        allow_blank=True,
        required=False,
        help_text="The text that you last read. If that has changed, the answer is 409.",
    )


class NewAction(Written, ForCharacter, Overrulable):
    draft = s.BooleanField(required=False, help_text="Keep it, unsubmitted.")


class Answer(Overrulable, Shown):
    answer = s.CharField(max_length=20_000)
    hold = s.BooleanField(required=False, help_text="Until answers are released.")


class Action(Written):
    id = s.UUIDField()
    character = s.UUIDField(source="character_id")
    period = s.UUIDField(source="period_id", allow_null=True)
    status = s.ChoiceField(DowntimeAction.Status.values)
    answer = s.CharField(allow_blank=True)
    shown = s.SerializerMethodField(help_text="Send it with an answer, to replace none unseen.")

    def get_shown(self, action: DowntimeAction) -> str:
        return as_shown(summaries.of_answer(action))

    def to_representation(self, action: DowntimeAction) -> dict[str, Any]:
        return super().to_representation(action.as_seen_by(self.member))


class ActionQuery(Serializer):
    character = s.UUIDField(required=False)
    period = s.UUIDField(required=False)


class Release(Serializer):
    characters = s.ListField(
        child=s.UUIDField(), max_length=100, required=False, help_text="Default: everybody."
    )


class Released(Serializer):
    released = s.IntegerField()


class Actions(ChronicleViewSet):
    """Downtime actions in free text."""

    list = lists(Action, query=ActionQuery)
    retrieve = retrieves(Action)

    def get_queryset(self) -> QuerySet[DowntimeAction]:
        return DowntimeAction.objects.visible_to(self.member)

    @route(NewAction, Action, status=201)
    def create(self, draft: bool = False, override: str = "", **fields: Any) -> DowntimeAction:
        with transaction.atomic():
            saved = actions.save_action(self.member, **fields)
            return saved if draft else actions.submit_action(self.member, saved, override)

    @route(Text, Action)
    def partial_update(self, text: str | None = None, seen: str | None = None) -> DowntimeAction:
        """Rewrites a draft."""
        draft = self.get_object()
        text = draft.text if text is None else text
        return actions.save_action(self.member, draft.character, text, draft.pk, seen)

    @action("post", Overrulable, Action)
    def submit(self, **fields: Any) -> DowntimeAction:
        return actions.submit_action(self.member, self.get_object(), **fields)

    @action("post", gives=Action)
    def withdraw(self) -> DowntimeAction:
        return actions.withdraw_action(self.member, self.get_object())

    @action("post", Answer, Action, role=Role.STORYTELLER)
    def answer(self, **fields: Any) -> DowntimeAction:
        return actions.answer_action(self.member, self.get_object(), **fields)

    @action("post", Release, Released, role=Role.STORYTELLER, detail=False)
    def release(self, **fields: Any) -> dict[str, Any]:
        """Sends held answers."""
        return {"released": actions.release_answers(self.member, **fields)}
