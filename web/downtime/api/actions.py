from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Prefetch, QuerySet
from rest_framework import serializers as s

from characters.models import Character
from characters.queries.linked import with_names_of
from chronicles.models import Member, Role
from disciplines import models
from disciplines.models import DowntimeAction
from disciplines.queries import summaries
from disciplines.queries.casework import help_asked, with_askers
from disciplines.services import actions, casework
from rulebook.story.casework import MAX_HELPERS
from web.common.api import ChronicleViewSet, extra_route, lists, retrieves, route
from web.common.serializers import Overrulable, Ref, Serializer, Shown, Summary
from web.downtime.api.periods import ForCharacter


class Written(Serializer):
    text = s.CharField(max_length=20_000, allow_blank=True)


class Planned(Written):
    kind = s.CharField(
        max_length=40, required=False, allow_blank=True, help_text="Of `action_kinds`."
    )
    target = Ref(Character.objects.visible_to, required=False, allow_null=True)
    subject = s.CharField(
        max_length=120, required=False, allow_blank=True, help_text="A target that has no sheet."
    )
    helpers = s.ListField(child=s.UUIDField(), required=False, max_length=MAX_HELPERS)
    backgrounds = s.DictField(
        child=s.IntegerField(min_value=0, max_value=10), required=False, help_text="{slug: dots}"
    )


class ActionChange(Planned, Shown):
    pass


class NewAction(Planned, ForCharacter, Overrulable):
    draft = s.BooleanField(required=False, help_text="Keep it, unsubmitted.")


class Correction(Overrulable, Shown):
    answer = s.CharField(max_length=20_000)


class Answer(Correction):
    hold = s.BooleanField(required=False, help_text="Until answers are released.")


class Helper(Serializer):
    id = s.UUIDField()
    character = s.UUIDField(allow_null=True)
    status = s.ChoiceField(models.Help.Status.values)


class Comment(Serializer):
    id = s.UUIDField(read_only=True)
    text = s.CharField(max_length=20_000)
    staff_only = s.BooleanField(required=False)
    by = s.SerializerMethodField(help_text="A player is told the names of staff only.")
    from_staff = s.BooleanField(read_only=True)
    at = s.DateTimeField(source="created_at", read_only=True)

    def get_by(self, comment: models.Comment) -> str:
        return str(comment.by) if comment.from_staff or self.member.is_storyteller else ""


class Assignment(Serializer):
    to = Ref(Member.objects.visible_to, allow_null=True, help_text="A storyteller, or null.")


class Action(Written):
    id = s.UUIDField()
    character = s.UUIDField(source="character_id")
    period = s.UUIDField(source="period_id", allow_null=True)
    status = s.ChoiceField(DowntimeAction.Status.values)
    answer = s.CharField(allow_blank=True)
    shown = Summary()
    kind = s.CharField(allow_blank=True)
    target = s.UUIDField(allow_null=True)
    subject = s.CharField(allow_blank=True)
    helpers = Helper(many=True)
    backgrounds = s.DictField(child=s.IntegerField())
    unread = s.BooleanField(help_text="Its thread has something new for the caller.")
    assigned_to = s.UUIDField(source="assigned_to_id", required=False, allow_null=True)

    kept_from_players = ("assigned_to",)

    def to_representation(self, action: DowntimeAction) -> dict[str, Any]:
        member = self.member
        helpers = action.helpers.all()

        def known(who: Character | None) -> UUID | None:
            return who.pk if who and who.is_visible_to(member) else None

        if action.status == DowntimeAction.Status.DRAFT:
            shown = summaries.of_draft_action(action)
        else:
            shown = summaries.of_answer(action.as_seen_by(member))
        more = {
            "shown": shown,
            "target": known(action.target),
            "helpers": [vars(x) | {"character": known(x.character)} for x in helpers],
            "unread": action.unread_by == action.reader(member),
        }
        return super().to_representation(vars(action) | more)


class ActionQuery(Serializer):
    character = s.UUIDField(required=False)
    period = s.UUIDField(required=False)


class Actions(ChronicleViewSet):
    """Downtime actions, with their threads."""

    # `story` adds the release, which sends held notices too.

    list = lists(Action, query=ActionQuery)
    retrieve = retrieves(Action)

    def get_queryset(self) -> QuerySet[DowntimeAction]:
        helpers = Prefetch("helpers", with_names_of(models.Help.objects.all(), "character"))
        found = DowntimeAction.objects.visible_to(self.member)
        return with_names_of(found, "character", "target").prefetch_related(helpers)

    @route(NewAction, Action, status=201)
    def create(self, draft: bool = False, override: str = "", **fields: Any) -> DowntimeAction:
        with transaction.atomic():
            saved = actions.save_action(self.member, **fields)
            return saved if draft else actions.submit_action(self.member, saved, override)

    @route(ActionChange, Action)
    def partial_update(
        self, text: str | None = None, shown: str | None = None, **plan: Any
    ) -> DowntimeAction:
        """Rewrites a draft."""
        draft = self.get_object()
        text = draft.text if text is None else text
        return actions.save_action(self.member, draft.character, text, draft.pk, shown, **plan)

    @extra_route("post", Overrulable, Action)
    def submit(self, **fields: Any) -> DowntimeAction:
        return actions.submit_action(self.member, self.get_object(), **fields)

    @extra_route("post", Overrulable, Action)
    def withdraw(self, **fields: Any) -> DowntimeAction:
        """Until the deadline."""
        return actions.withdraw_action(self.member, self.get_object(), **fields)

    @extra_route("post", Answer, Action, role=Role.STORYTELLER)
    def answer(self, **fields: Any) -> DowntimeAction:
        return actions.answer_action(self.member, self.get_object(), **fields)

    @extra_route("post", Correction, Action, role=Role.STORYTELLER)
    def correct(self, **fields: Any) -> DowntimeAction:
        """Replaces an answer that was sent, and tells the player so."""
        return actions.correct_answer(self.member, self.get_object(), **fields)

    @extra_route("get", gives=Comment, many=True)
    def comments(self) -> QuerySet[models.Comment]:
        return self.find(self.get_queryset()).comments.visible_to(self.member)

    @comments.mapping.post
    @route(Comment, Comment, status=201)
    def comment(self, **fields: Any) -> models.Comment:
        return casework.comment(self.member, self.get_object(), **fields)

    @extra_route("post", gives=Action)
    def read(self) -> DowntimeAction:
        """Marks its thread as read."""
        return casework.mark_thread_read(self.member, self.get_object())

    @extra_route("post", Assignment, Action, role=Role.STORYTELLER)
    def assign(self, to: Member | None) -> DowntimeAction:
        return casework.assign_action(self.member, self.get_object(), to)


class Help(Serializer):
    id = s.UUIDField()
    character = s.UUIDField(source="helper")
    asker = s.CharField(help_text="The name of the character whose action it is.")
    kind = s.CharField(allow_blank=True)
    text = s.CharField()
    status = s.ChoiceField(models.Help.Status.values)

    def to_representation(self, help: models.Help) -> dict[str, Any]:
        return super().to_representation(help_asked(self.member, [help])[0])


class Helps(ChronicleViewSet):
    """The actions that the caller's characters are asked to help with."""

    list = lists(Help)

    def get_queryset(self) -> QuerySet[models.Help]:
        return with_askers(self.member)

    @extra_route("post", Overrulable, Help)
    def agree(self, **fields: Any) -> models.Help:
        """It costs the helper one action."""
        return casework.answer_for_helper(self.member, self.get_object(), True, **fields)

    @extra_route("post", Overrulable, Help)
    def decline(self, **fields: Any) -> models.Help:
        return casework.answer_for_helper(self.member, self.get_object(), False, **fields)
