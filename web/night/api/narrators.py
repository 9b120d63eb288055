from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s

from chronicles.models import Member, Permission, Role
from conflicts import models
from conflicts.models.questions import MAX_LENGTH
from conflicts.queries.narrating import narrators_of, with_work
from conflicts.services import narrators
from web.common.api import extra_route, lists, retrieves, route
from web.common.serializers import Ref, Serializer
from web.night.api.base import NightViewSet


class Narrator(Serializer):
    id = s.UUIDField(help_text="The member.")
    username = s.CharField(source="__str__")
    scenes = s.SerializerMethodField(help_text="The open scenes that she runs.")
    lent = s.SerializerMethodField(help_text="The storyteller characters whom she may bring in.")

    def get_scenes(self, narrator: Any) -> list[str]:
        return [str(x.scene_id) for x in narrator.running]

    def get_lent(self, narrator: Any) -> list[str]:
        return [str(x.character_id) for x in narrator.lent]


class Loans(Serializer):
    lent = s.ListField(
        child=s.UUIDField(), max_length=narrators.MAX_LENT, help_text="They replace those she has."
    )


class Narrators(NightViewSet):
    """The members who have the duty. A narrator sees herself."""

    role = Permission.OPEN_SCENES

    list = lists(Narrator)
    retrieve = retrieves(Narrator)

    def get_queryset(self) -> QuerySet[Member]:
        found = with_work(narrators_of(self.member))
        return found if self.member.is_storyteller else found.filter(pk=self.member.pk)

    @route(Loans, Narrator, role=Role.STORYTELLER)
    def partial_update(self, **fields: Any) -> Member:
        if fields:
            narrators.lend(self.member, self.get_object(), **fields)
        narrator: Member = self.get_object()
        return narrator


class Question(Serializer):
    id = s.UUIDField()
    scene = s.UUIDField(source="scene_id")
    by = s.CharField()
    text = s.CharField()
    answer = s.CharField(allow_blank=True)
    answered_by = s.CharField(allow_null=True)
    created_at = s.DateTimeField()


class NewQuestion(Serializer):
    scene = Ref(models.Scene.objects.visible_to)
    text = s.CharField(max_length=MAX_LENGTH)


class QuestionAnswer(Serializer):
    answer = s.CharField(max_length=MAX_LENGTH)


class Questions(NightViewSet):
    """What narrators have passed up to the storytellers."""

    role = Permission.RUN_SCENES

    list = lists(Question)
    retrieve = retrieves(Question)

    def get_queryset(self) -> QuerySet[models.Question]:
        found = models.Question.objects.visible_to(self.member)
        return found.select_related("by__user", "answered_by__user")

    @route(NewQuestion, Question, status=201)
    def create(self, **fields: Any) -> models.Question:
        return narrators.ask(self.member, **fields)

    @route()
    def destroy(self) -> None:
        """Its narrator withdraws one that has no answer yet."""
        narrators.withdraw(self.member, self.get_object())

    @extra_route("post", QuestionAnswer, Question, role=Role.STORYTELLER)
    def answer(self, answer: str) -> models.Question:
        return narrators.answer(self.member, self.get_object(), answer)
