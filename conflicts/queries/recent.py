"""The powers and challenges that some characters have tried lately, in one query."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, F, IntegerField, OuterRef, Q, Value
from django.db.models.fields.json import KT
from django.db.models.lookups import IsNull
from django.utils import timezone

from characters.models import Character
from conflicts.models import Activation, Aim, Challenge, Combat

REMEMBERED = 12  # for each character
A_MOMENT = timedelta(minutes=1)
TRIED = (Activation.Status.DONE, Activation.Status.PENDING)


class RecentAct(NamedTuple):
    character_id: UUID
    created_at: datetime
    status: str
    combat_id: UUID | None
    turn: int | None
    slug: str | None  # of the power, or of an attack's Skill
    item_number: int | None
    is_aimed: bool

    @property
    def key(self) -> str | None:
        """As its `Option` has it."""
        return f"{self.slug}:{self.item_number}" if self.item_number else self.slug


def recent_acts(characters: Collection[Character]) -> list[RecentAct]:
    """The newest first."""
    theirs = Q(character__in=[x.pk for x in characters], status__in=TRIED)
    shared = ("character", "created_at", "status", "combat", "turn")
    has_aims = Exists(Aim.objects.filter(activation=OuterRef("pk")))
    has_target = IsNull(F("target"), False)
    uses = Activation.objects.filter(theirs).order_by()
    challenges = Challenge.objects.filter(theirs).order_by()
    rows = uses.values_list(*shared, "power", Value(None, IntegerField()), has_aims).union(
        challenges.values_list(*shared, KT("attempt__attack"), "item__number", has_target),
        all=True,
    )
    return [RecentAct(*row) for row in rows.order_by("-created_at")[: REMEMBERED * len(characters)]]


def _targets_of(act: RecentAct) -> set[UUID]:
    same = Q(character=act.character_id, created_at=act.created_at)
    of_power = Activation.objects.filter(same).values_list("aims__target", flat=True)
    of_attack = Challenge.objects.filter(same).values_list("target", flat=True)
    return {*of_power, *of_attack} - {None}


def has_just_done(character: Character, key: str, targets: Collection[Character]) -> bool:
    """Whether this power or attack, on these, is what she did a moment ago and in this turn."""
    last = next(iter(recent_acts([character])), None)
    if not last or (last.status, last.key) != (Activation.Status.DONE, key):
        return False
    if timezone.now() - last.created_at > A_MOMENT:
        return False
    if last.combat_id and last.turn and Combat.objects.get(pk=last.combat_id).turn > last.turn:
        return False
    return _targets_of(last) == {x.pk for x in targets}
