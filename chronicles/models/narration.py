"""How far a narrator's work reaches. Game night's querysets hold nothing beyond it."""

from functools import cached_property
from typing import TYPE_CHECKING, Any
from uuid import UUID

from django.apps import apps
from django.db.models import Q, QuerySet

if TYPE_CHECKING:
    from chronicles.models.members import Member


class Narration:
    """It is read once for a request, and again under the lock.

    Its models are in an app above this one, so they are fetched by name.
    """

    def __init__(self, narrator: "Member") -> None:
        self.narrator = narrator

    @cached_property
    def began(self) -> dict[UUID, Any]:
        """When she was put in each of her open scenes.

        She cannot bring her own character in, but one who is there may become hers.
        """
        member = self.narrator
        found: QuerySet[Any] = apps.get_model("conflicts.Narrator").objects.filter(
            Q() if member.viewing_as else Q(member=member),
            chronicle=member.chronicle_id,
            scene__ended_at=None,
        )
        found = found.exclude(scene__presences__character__player=member)
        return dict(found.values_list("scene", "created_at"))

    @property
    def scenes(self) -> list[UUID]:
        return list(self.began)

    @cached_property
    def cast(self) -> frozenset[UUID]:
        """The characters in her scenes."""
        present = apps.get_model("conflicts.Presence").objects.filter(scene__in=self.scenes)
        return frozenset(present.values_list("character", flat=True))
