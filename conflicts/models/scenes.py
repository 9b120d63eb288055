import secrets
from collections.abc import Collection, Iterator

from django.db import models
from django.db.models import Q

from characters.models import Character, Status
from chronicles.models import Member
from chronicles.models.watched import WatchedQuerySet, public_key
from conflicts.models.deeds import Deed, NightRecord, Span
from rulebook.play.combat import Count

CODE_LETTERS = "ACDEFHJKMNPRTUVWXY34679"  # none that is mistaken for another in the dark


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _letter in range(5))


class SceneQuerySet(WatchedQuerySet["Scene"]):
    def visible_to(self, member: Member) -> "SceneQuerySet":
        found = self.filter(chronicle_id=member.chronicle_id)
        if member.is_storyteller:
            return found
        if narration := member.narration:
            return found.filter(pk__in=narration.scenes)
        # One who is out of play keeps her place, but no longer sees what goes on there.
        own = Presence.objects.filter(character__player=member)
        seen = own.filter(Q(character__status=Status.ACTIVE) | Q(scene__ended_at__isnull=False))
        return found.filter(pk__in=seen.values("scene"))

    def open(self) -> "SceneQuerySet":
        return self.filter(ended_at=None)

    def with_narrated(self) -> "SceneQuerySet":
        """Most scenes have no narrator and no question, and `narrated` spares them the queries."""
        scene = models.OuterRef("pk")
        asked = Scene.objects.filter(pk=scene, questions__isnull=False)
        narrated = models.Exists(Narrator.objects.filter(scene=scene)) | models.Exists(asked)
        return self.annotate(narrated=narrated)  # type: ignore[no-redef]


class Scene(NightRecord):
    name = models.CharField(max_length=120)
    code = models.CharField(max_length=8, default=new_code)
    ended_by = models.ForeignKey(Deed, models.PROTECT, null=True, blank=True, related_name="+")
    ended_at = models.DateTimeField(null=True, blank=True)

    narrated: bool  # see `with_narrated`

    objects = SceneQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at", "id"]
        indexes = [
            models.Index(fields=["ended_at"]),  # few are open, in all the chronicles
            models.Index(fields=["chronicle", "-created_at", "id"]),
        ]

    def __str__(self) -> str:
        return self.name

    def touches(self, fields: Collection[str] | None) -> Iterator[object]:
        yield from (*super().touches(fields), public_key(self.pk))

    def combat(self) -> "Combat | None":
        return self.combats.filter(ended_at=None).first()


class PresenceQuerySet(WatchedQuerySet["Presence"]):
    def current(self) -> "PresenceQuerySet":
        return self.filter(scene__ended_at=None)


class Presence(NightRecord):
    scene = models.ForeignKey(Scene, models.PROTECT, related_name="presences")
    character = models.ForeignKey(Character, models.PROTECT, related_name="presences")
    throwaway = models.BooleanField(
        default=False
    )  # made for this scene, and retired at night's end

    objects = PresenceQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scene", "character"], name="here_once")]

    def touches(self, fields: Collection[str] | None) -> Iterator[object]:
        yield from (*super().touches(fields), public_key(self.scene_id))


class Narrator(NightRecord):
    """A member who runs a scene, for as long as it is open and she has the duty."""

    scene = models.ForeignKey(Scene, models.PROTECT, related_name="narrators")
    member = models.ForeignKey(Member, models.PROTECT, related_name="narrations")

    objects = WatchedQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "id"]
        constraints = [models.UniqueConstraint(fields=["scene", "member"], name="narrates_once")]

    def touches(self, fields: Collection[str] | None) -> Iterator[object]:
        yield from (*super().touches(fields), self.member_id)


class Loan(NightRecord):
    """A storyteller character whom a narrator may bring into her scenes."""

    character = models.ForeignKey(Character, models.PROTECT, related_name="loans")
    narrator = models.ForeignKey(Member, models.PROTECT, related_name="loans")

    objects = WatchedQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["character", "narrator"], name="lent_once")]


class Combat(Span):
    scene = models.ForeignKey(Scene, models.PROTECT, related_name="combats")
    turn = models.PositiveIntegerField()
    count = models.IntegerField()

    objects = WatchedQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["scene"], condition=Q(ended_at=None), name="one_combat_at_a_time"
            )
        ]

    def touches(self, fields: Collection[str] | None) -> Iterator[object]:
        yield from (*super().touches(fields), public_key(self.scene_id))

    @property
    def now(self) -> Count:
        return Count(self.turn, self.count)


class Fighter(NightRecord):
    combat = models.ForeignKey(Combat, models.PROTECT, related_name="fighters")
    character = models.ForeignKey(Character, models.PROTECT, related_name="+")
    initiative = models.IntegerField()  # as it was set
    modifiers = models.IntegerField(default=0)  # how much of that came from what was in force then
    acts_on = models.IntegerField(null=True, blank=True)  # in this turn, as the count last moved
    place = models.PositiveIntegerField()  # keeps ties in the order that they were given

    objects = WatchedQuerySet.as_manager()

    class Meta:
        ordering = ["-initiative", "place"]
        constraints = [models.UniqueConstraint(fields=["combat", "character"], name="fights_once")]

    @property
    def base(self) -> int:
        return self.initiative - self.modifiers
