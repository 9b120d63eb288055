from django.db import models

from characters.models import Character
from chronicles.models import Member
from chronicles.models.watched import WatchedQuerySet
from conflicts.models.deeds import Rolled, Span
from conflicts.models.effects import Effect
from conflicts.models.scenes import Scene
from rulebook.core.dice import Part
from rulebook.play import clash
from rulebook.play.throws import Bout


class ClashQuerySet(WatchedQuerySet["Clash"]):
    def visible_to(self, member: Member) -> "ClashQuerySet":
        if member.is_storyteller:
            return self.filter(chronicle_id=member.chronicle_id)
        if narration := member.narration:
            sides = Contestant.objects.filter(clash=models.OuterRef("pk"))
            on_those_here = models.Q(effect=None) | models.Q(effect__target__in=narration.cast)
            absent = sides.exclude(on_those_here, character__in=narration.cast)
            return self.filter(~models.Exists(absent), scene__in=narration.scenes)
        return self.filter(pk__in=Contestant.objects.visible_to(member).values("clash"))

    def waiting(self) -> "ClashQuerySet":
        return self.filter(status=Clash.Status.WAITING)


class Clash(Span):
    class Status(models.TextChoices):
        WAITING = "waiting"
        DECIDED = "decided"
        DISMISSED = "dismissed"
        UNDONE = "undone"

    status = models.CharField(max_length=20, choices=Status, default=Status.WAITING)
    scene = models.ForeignKey(Scene, models.PROTECT, null=True, blank=True, related_name="clashes")
    noticed = models.BooleanField(default=False)  # offered because two powers met
    winner = models.ForeignKey(Character, models.PROTECT, null=True, blank=True, related_name="+")

    objects = ClashQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at", "id"]
        indexes = [
            models.Index(fields=["chronicle", "status"]),
            models.Index(fields=["chronicle", "-created_at", "id"]),  # for the page of past ones
        ]

    @property
    def is_waiting(self) -> bool:
        return self.status == self.Status.WAITING


class ContestantQuerySet(WatchedQuerySet["Contestant"]):
    def visible_to(self, member: Member) -> "ContestantQuerySet":
        """A player sees their own side, and only of a clash that they are aware of."""
        found = self.filter(chronicle_id=member.chronicle_id)
        if member.narration:
            return found.filter(clash__in=Clash.objects.visible_to(member))
        return (
            found if member.is_storyteller else found.filter(character__player=member, aware=True)
        )


class Contestant(Rolled):
    clash = models.ForeignKey(Clash, models.CASCADE, related_name="contestants")
    place = models.PositiveIntegerField()
    character = models.ForeignKey(Character, models.PROTECT, related_name="+")
    power = models.CharField(max_length=80, blank=True)
    name = models.CharField(max_length=80)  # the power's
    effect = models.ForeignKey(
        Effect, models.SET_NULL, null=True, blank=True, related_name="contestants"
    )
    duration = models.CharField(max_length=40)
    present = models.BooleanField(default=True)
    aware = models.BooleanField(default=False)
    willpower = models.BooleanField(null=True)  # null until they have said
    thrown = models.BooleanField(default=False)  # by the house rule when it was called
    bouts = models.JSONField(default=list, blank=True)  # a `Bout` for each of their throws

    chance: float | None = None  # of winning, once `lineup.with_chances` has worked it out

    objects = ContestantQuerySet.as_manager()

    class Meta:
        ordering = ["place"]
        constraints = [models.UniqueConstraint(fields=["clash", "character"], name="one_side_each")]

    @property
    def parts(self) -> list[Part]:
        return super().parts + clash.bonuses(self.duration, self.spends_willpower)

    @property
    def spends_willpower(self) -> bool:
        return bool(self.willpower)

    @property
    def has_begun(self) -> bool:
        """Their pool is fixed from then on."""
        return bool(self.throws or self.bouts)

    @property
    def results(self) -> list[Bout]:
        return [Bout(*bout) for bout in self.bouts]

    @property
    def may_spend(self) -> bool:
        return self.present and self.aware and not self.has_begun
