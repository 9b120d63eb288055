from collections.abc import Hashable

from django.apps import apps
from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.db.models.lookups import GreaterThan
from django.utils import timezone

from characters.models import Character, Memory
from characters.models.character import known_to_player
from chronicles.models import Member
from chronicles.models.watched import WatchedQuerySet
from conflicts.models.deeds import OPEN_UNTIL, Span, open_by
from conflicts.models.effects import Effect
from conflicts.models.scenes import Scene
from rulebook.play import focus


class AttentionQuerySet(WatchedQuerySet["Attention"]):
    def current(self) -> "AttentionQuerySet":
        """What holds now, and claims that wait for an answer."""
        return self.filter(
            GreaterThan(OPEN_UNTIL, timezone.now()),
            ended_at=None,
            scene__ended_at=None,
            effect__ended_at=None,
        )

    def known_to(self, member: Member) -> "AttentionQuerySet":
        """What involves the member's characters and is no secret from them. It ignores hiding."""
        found = self.current().filter(chronicle_id=member.chronicle_id)
        if member.is_storyteller:
            return found
        if narration := member.narration:
            found = found.filter(Q(scene=None) | Q(scene__in=narration.scenes))
            return found.filter(character__in=narration.cast, on__in=narration.cast)
        own = member.character_ids
        # Attention that came of a power which she misremembers would name its user.
        altered = Memory.objects.of(member).values("about")
        aims = apps.get_model("conflicts.Aim").objects  # its module imports this one
        found = found.exclude(
            Exists(Effect.objects.filter(pk__in=altered, began_by=OuterRef("began_by")))
            | Exists(aims.filter(pk__in=altered, activation__deed=OuterRef("began_by")))
        )
        return found.filter(Q(character__in=own) | Q(on__in=own), ~Q(secret_from__in=own))

    def visible_to(self, member: Member) -> "AttentionQuerySet":
        found = self.known_to(member)
        if member.runs_scenes:
            return found
        hidden = Effect.objects.hidden_from_member(member)
        for party in ("character", "on"):
            # It is not shown if either party has left or is hidden.
            seen = Q(scene__presences__character=F(party))
            seen &= ~Q((f"{party}__in", hidden)) if hidden else Q()
            found = found.filter(Q(scene=None) | seen, known_to_player(member, f"{party}__"))
        return found


class Attention(Span):
    scene = models.ForeignKey(
        Scene, models.PROTECT, null=True, blank=True, related_name="attention"
    )
    character = models.ForeignKey(Character, models.PROTECT, related_name="+")
    on = models.ForeignKey(Character, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=20, choices=[(x, x) for x in focus.KINDS])
    # A player's claim counts once this character's player, or a storyteller, grants it.
    asked_of = models.ForeignKey(Character, models.PROTECT, null=True, blank=True, related_name="+")
    secret_from = models.ForeignKey(
        Character, models.PROTECT, null=True, blank=True, related_name="+"
    )
    effect = models.ForeignKey(Effect, models.CASCADE, null=True, blank=True, related_name="+")
    ends_at = models.DateTimeField(null=True, blank=True)  # with its effect; at dawn with no scene

    objects = AttentionQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "id"]
        indexes = open_by("focus", "chronicle", "character", "on")

    @property
    def status(self) -> str:
        return "pending" if self.asked_of_id else "held"

    @property
    def directions(self) -> set[tuple[Hashable, Hashable]]:
        return (
            set()
            if self.asked_of_id
            else focus.directions(self.kind, self.character_id, self.on_id)
        )

    def may_be_ended_by(self, member: Member) -> bool:
        """A player cannot end an attack that they made, or a compulsion."""
        return member.runs_scenes or self.kind in focus.FREELY_GIVEN or bool(self.asked_of_id)
