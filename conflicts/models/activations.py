from datetime import datetime
from typing import Any

from django.db import models
from django.db.models import OuterRef, Q

from characters.models import Character, Memory
from characters.models.memory import NOT_FORGOTTEN, Alterable, with_beliefs
from chronicles.models import Member
from chronicles.models.watched import WatchedQuerySet
from conflicts.models.attention import Attention
from conflicts.models.deeds import Deed, Rolled
from conflicts.models.effects import Effect
from conflicts.models.scenes import Combat, Scene
from rulebook.core.dice import Part


class ActivationQuerySet(WatchedQuerySet["Activation"]):
    def open_to(self, member: Member) -> "ActivationQuerySet":
        found = self.filter(chronicle_id=member.chronicle_id)
        if narration := member.narration:
            absent = Aim.objects.filter(activation=OuterRef("pk")).exclude(
                target__in=narration.cast
            )
            found = found.filter(scene__in=narration.scenes, character__in=narration.cast)
            return found.exclude(models.Exists(absent))
        return found if member.is_storyteller else found.filter(character__in=member.character_ids)

    def visible_to(self, member: Member) -> "ActivationQuerySet":
        """A target knows of a power only if its user chose to use it openly."""
        if member.runs_scenes:
            return self.open_to(member)
        # With OR in place of a union, a database may walk the chronicle's whole history.
        used = Activation.objects.filter(character__in=member.character_ids).order_by().values("pk")
        aimed = Aim.objects.filter(target__in=member.character_ids, activation__openly=True)
        known = used.union(aimed.order_by().values("activation"), all=True)
        return self.filter(chronicle_id=member.chronicle_id, pk__in=known).as_believed_by(member)

    def as_believed_by(self, member: Member) -> "ActivationQuerySet":
        """A target's memory is of the effect that it left on her, or else of being aimed at."""
        use = OuterRef(OuterRef("pk"))
        aims = Aim.objects.filter(activation=use).values("pk")
        effects = Effect.objects.filter(activation=use).values("pk")
        memories = Memory.objects.of(member).filter(Q(about__in=aims) | Q(about__in=effects))
        hers = Q(character__in=member.character_ids)
        return with_beliefs(self, memories, unless=hers).filter(NOT_FORGOTTEN)

    def pending(self) -> "ActivationQuerySet":
        return self.filter(status=Activation.Status.PENDING, scene__ended_at=None)


class Activation(Alterable, Rolled):
    """One use of a power, or a player's request for one."""

    class Status(models.TextChoices):
        PENDING = "pending"
        DONE = "done"
        DECLINED = "declined"
        WITHDRAWN = "withdrawn"
        UNDONE = "undone"

    status = models.CharField(max_length=20, choices=Status, default=Status.PENDING)
    scene = models.ForeignKey(
        Scene, models.PROTECT, null=True, blank=True, related_name="activations"
    )
    character = models.ForeignKey(Character, models.PROTECT, related_name="+")
    power = models.CharField(max_length=80)
    name = models.CharField(max_length=80)
    choices = models.JSONField(default=dict, blank=True)
    openly = models.BooleanField(default=False)

    deed = models.ForeignKey(Deed, models.PROTECT, null=True, blank=True, related_name="+")
    # The ruling, death or night's end that dropped it. Undoing that makes it pending again.
    dropped_by = models.ForeignKey(Deed, models.PROTECT, null=True, blank=True, related_name="+")
    at = models.DateTimeField(null=True, blank=True)
    # Of a request: when it was ruled on, and its choices before the ruling added to them.
    answered_at = models.DateTimeField(null=True, blank=True)
    asked_choices = models.JSONField(default=dict, blank=True)
    combat = models.ForeignKey(Combat, models.PROTECT, null=True, blank=True, related_name="+")
    turn = models.PositiveIntegerField(null=True, blank=True)
    count = models.IntegerField(null=True, blank=True)  # as its user knew it, when they asked
    paid = models.JSONField(default=dict, blank=True)  # how the user's trackers moved
    resistance = models.JSONField(default=list, blank=True)  # terms off the victim's sheet: secret
    difficulty = models.IntegerField(null=True, blank=True)  # of a throw against nobody
    succeeded = models.BooleanField(null=True)
    sign = models.TextField(blank=True)
    changes = models.JSONField(default=list, blank=True)  # what befell its user, in words for her
    # `terms` and `throws` without what is a secret from her, where they differ.
    as_known = models.JSONField(default=dict, blank=True)

    # Not stored: see `use_power`.
    as_of: datetime | None = None
    paid_then = False

    objects = ActivationQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at", "id"]
        indexes = [
            models.Index(fields=["chronicle", "status"]),
            models.Index(fields=["chronicle", "-created_at", "id"]),
        ]

    def as_believed(self, belief: str) -> dict[str, Any]:
        return {
            "name": belief,
            "power": "",
            "status": self.Status.DONE,
            "choices": {"unseen": True},
            "sign": "",
            "succeeded": None,
        }

    @property
    def anonymous(self) -> bool:
        return bool(self.choices.get("unseen"))

    @property
    def parts(self) -> list[Part]:
        return [Part(*term) for term in (*self.terms, *self.resistance)]


class Aim(Rolled):
    """One target of an activation. The pool is theirs, in a contested roll."""

    activation = models.ForeignKey(Activation, models.PROTECT, related_name="aims")
    place = models.PositiveIntegerField()
    target = models.ForeignKey(Character, models.PROTECT, related_name="+")
    relents = models.BooleanField(default=False)
    resists = models.BooleanField(default=False)
    agrees = models.BooleanField(null=True)  # to an open request as it was made; None until asked
    # The target's attention, where the power needed it.
    attention = models.ForeignKey(
        Attention, models.SET_NULL, null=True, blank=True, related_name="aims"
    )
    succeeded = models.BooleanField(null=True)
    changes = models.JSONField(default=list, blank=True)  # what befell her, in words for her

    objects = WatchedQuerySet.as_manager()

    class Meta:
        ordering = ["place"]
