from django.db import models
from django.db.models import Q

from characters.models import Character
from characters.models import Status as InPlay
from chronicles.models import Member
from chronicles.models.watched import WatchedQuerySet
from conflicts.models.activations import Activation
from conflicts.models.deeds import Deed, Rolled
from conflicts.models.items import Item
from conflicts.models.scenes import Combat, Scene
from rulebook.play.challenges import Attempt


class ChallengeQuerySet(WatchedQuerySet["Challenge"]):
    def visible_to(self, member: Member) -> "ChallengeQuerySet":
        found = self.filter(chronicle_id=member.chronicle_id)
        if member.is_storyteller:
            return found
        if narration := member.narration:
            found = found.filter(scene__in=narration.scenes, character__in=narration.cast)
            return found.filter(Q(target=None) | Q(target__in=narration.cast))
        own = member.character_ids
        every = Challenge.objects.order_by().values("pk")
        faced = every.filter(target__in=own, openly=True)
        return found.filter(pk__in=every.filter(character__in=own).union(faced, all=True))

    def pending(self) -> "ChallengeQuerySet":
        """A proposal lapses with its scene, and while either side is out of play."""
        both = Q(character__status=InPlay.ACTIVE, target__status=InPlay.ACTIVE)
        return self.filter(both, status=Activation.Status.PENDING, scene__ended_at=None)

    def with_names(self) -> "ChallengeQuerySet":
        return self.select_related("character", "target", "scene")


class Challenge(Rolled):
    """An attack or another test that is not a power's, or one that a player proposes to another."""

    Status = Activation.Status

    status = models.CharField(max_length=20, choices=Status, default=Status.PENDING)
    scene = models.ForeignKey(Scene, models.PROTECT, null=True, blank=True, related_name="+")
    character = models.ForeignKey(Character, models.PROTECT, related_name="+")
    target = models.ForeignKey(Character, models.PROTECT, null=True, blank=True, related_name="+")
    item = models.ForeignKey(Item, models.PROTECT, null=True, blank=True, related_name="+")
    attempt = models.JSONField(default=dict, blank=True)
    openly = models.BooleanField(default=False)  # the target knows of it
    anonymous = models.BooleanField(default=False)  # but not whose it is

    deed = models.ForeignKey(Deed, models.PROTECT, null=True, blank=True, related_name="+")
    answered_at = models.DateTimeField(null=True, blank=True)  # a proposal's Agree or No
    combat = models.ForeignKey(Combat, models.PROTECT, null=True, blank=True, related_name="+")
    turn = models.PositiveIntegerField(null=True, blank=True)
    opposing = models.JSONField(default=list, blank=True)  # the target's terms, or a difficulty
    succeeded = models.BooleanField(null=True)
    critical = models.BooleanField(default=False)
    damage = models.PositiveIntegerField(default=0)
    damage_kind = models.CharField(max_length=20, blank=True)
    lighter_damage = models.PositiveIntegerField(default=0)  # of it, one step lighter in kind
    dodged = models.BooleanField(default=False)
    # What else befell each side, in words that she may read.
    changes = models.JSONField(default=list, blank=True)
    target_changes = models.JSONField(default=list, blank=True)
    # `terms`, `opposing` and `throws` without what is a secret from that side, where they differ.
    as_known = models.JSONField(default=dict, blank=True)

    objects = ChallengeQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at", "id"]
        indexes = [
            models.Index(fields=["chronicle", "status"]),
            models.Index(fields=["chronicle", "-created_at", "id"]),
        ]

    @property
    def tried(self) -> Attempt:
        return Attempt(**self.attempt)

    @property
    def is_pending(self) -> bool:
        """As `pending` has it."""
        both = self.character.is_active and bool(self.target and self.target.is_active)
        lapsed = self.scene and self.scene.ended_at
        return self.status == self.Status.PENDING and both and not lapsed
