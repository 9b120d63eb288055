"""What a character believes, and how that takes the place of the truth for her player.

The `visible_to` of a record that can be altered passes a player's queryset through
`with_beliefs`. So the truth is gone before any page, reply or file is made from the record.
"""

from collections.abc import Mapping
from typing import Any, TypeVar

from django.db import models
from django.db.models import Case, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Coalesce, Length
from django.db.models.lookups import GreaterThan
from django.utils import timezone

from characters.models.character import Character
from chronicles.models import Member, Record

Found = TypeVar("Found", bound=QuerySet[Any])
# It names `belief` once, since each mention repeats that subquery.
NOT_FORGOTTEN = Q(GreaterThan(Coalesce(Length("belief"), 1), 0))


class MemoryQuerySet(QuerySet["Memory"]):
    def of(self, member: Member) -> "MemoryQuerySet":
        """Those of the characters that the member plays."""
        return self.filter(character__in=member.character_ids)

    def in_place_of(self, field: str = "pk") -> "MemoryQuerySet":
        """For a subquery: those that replace what this field of the outer record names."""
        return self.filter(about=OuterRef(field))


class Memory(Record):
    """What a character believes in place of something that she knew, or with no such original."""

    character = models.ForeignKey(Character, models.PROTECT, related_name="memories")
    about = models.UUIDField(null=True)  # the notice, action, effect, aim or boon
    believes = models.TextField(blank=True)  # empty if she has forgotten it
    truth = models.TextField(blank=True)
    altered_by = models.ForeignKey(Character, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)  # when she believes that it happened
    by = models.ForeignKey(Member, models.PROTECT, related_name="+", db_index=False)

    objects = MemoryQuerySet.as_manager()

    class Meta:
        # `story` writes memories, and owns their table. Every app that shows a record reads them.
        app_label = "story"
        ordering = ["-at", "id"]
        constraints = [models.UniqueConstraint(fields=["character", "about"], name="one_memory")]


def with_beliefs(found: Found, memories: MemoryQuerySet, unless: Q | None = None) -> Found:
    """Gives each record its `belief`: None if it is unaltered, and empty if it is forgotten.

    `memories` are those that replace the outer record. A belief comes before a forgetting.
    """
    belief = Subquery(memories.order_by("-believes").values("believes")[:1])
    return found.annotate(
        belief=Case(When(unless, then=None), default=belief) if unless else belief
    )


class Alterable(models.Model):
    """A record that changes itself to fit the `belief` with which it is read."""

    _belief: str | None = None
    replaced: Mapping[str, Any] = {}  # the true values, by field

    class Meta:
        abstract = True

    def save(self, *args: Any, **options: Any) -> None:
        written = options.get("update_fields") or self.replaced
        if self.replaced.keys() & {*written}:
            raise ValueError("A belief must not be stored in place of the truth.")
        super().save(*args, **options)

    def as_believed(self, belief: str) -> dict[str, Any]:
        """A value for each field that would tell the truth."""
        raise NotImplementedError

    @property
    def belief(self) -> str | None:
        return self._belief

    @belief.setter
    def belief(self, belief: str | None) -> None:
        self._belief = belief
        if belief is None:
            return
        believed = self.as_believed(belief)
        self.replaced = {name: getattr(self, name) for name in believed}
        for name, value in believed.items():
            setattr(self, name, value)
