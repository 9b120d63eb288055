from django.db import models

from chronicles.models import Member
from chronicles.models.watched import WatchedQuerySet
from conflicts.models.deeds import NightRecord
from conflicts.models.scenes import Scene

MAX_LENGTH = 1000


class QuestionQuerySet(WatchedQuerySet["Question"]):
    def visible_to(self, member: Member) -> "QuestionQuerySet":
        found = self.filter(chronicle_id=member.chronicle_id)
        if member.is_storyteller:
            return found
        if narration := member.narration:
            return found.filter(scene__in=narration.scenes, by=member)
        return self.none()

    def waiting(self) -> "QuestionQuerySet":
        return self.filter(answered_by=None, scene__ended_at=None)


class Question(NightRecord):
    """What a narrator may not decide, and has passed up to the storytellers."""

    scene = models.ForeignKey(Scene, models.PROTECT, related_name="questions")
    by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    text = models.TextField(max_length=MAX_LENGTH)
    answer = models.TextField(max_length=MAX_LENGTH, blank=True)
    answered_by = models.ForeignKey(Member, models.PROTECT, null=True, blank=True, related_name="+")

    objects = QuestionQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at", "id"]
