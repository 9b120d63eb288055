"""Downtime actions: how many a character has, and until when."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import (
    Case,
    Exists,
    ExpressionWrapper,
    F,
    FilteredRelation,
    Func,
    IntegerField,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    When,
)
from django.db.models.functions import Coalesce
from django.utils import timezone

from characters.models import Character, Ownership
from characters.models.character import CharacterQuerySet
from chronicles.models import Member
from disciplines.models import Allowance, DowntimeAction, Help, Period, Request


@dataclass(frozen=True)
class Budget:
    period: Period
    total: int
    used: int
    closes_at: datetime

    @property
    def left(self) -> int:
        return max(self.total - self.used, 0)


def _total(found: QuerySet[Any], sql: str, field: str, period: str = "period") -> Subquery:
    here = found.filter(**{period: OuterRef("pk")}).order_by()
    return Subquery(here.values(total=Func(field, function=sql)))


def _tallied(character: UUID, periods: QuerySet[Period]) -> QuerySet[Any]:
    lessons = Request.objects.agreed().filter(teacher=character)
    written = DowntimeAction.objects.filter(
        character=character, status__in=DowntimeAction.SUBMITTED
    )
    return periods.alias(
        own=FilteredRelation("allowances", condition=Q(allowances__character=character))
    ).annotate(
        extra=F("own__extra_actions"),
        extended=F("own__closes_at"),
        learning=_total(Request.objects.live().filter(character=character), "SUM", "actions"),
        teaching=_total(lessons, "COUNT", "status"),
        helping=_total(
            Help.objects.given().filter(character=character), "COUNT", "status", "action__period"
        ),
        other=_total(written, "COUNT", "status"),
    )


def _budget(period: Any) -> Budget:
    return Budget(
        period,
        total=period.actions + (period.extra or 0),
        used=(period.learning or 0) + period.teaching + period.helping + period.other,
        closes_at=max(period.closes_at, period.extended or period.closes_at),
    )


def budget_in(character: Character, period: Period) -> Budget:
    return _budget(_tallied(character.pk, Period.objects.all()).get(pk=period.pk))


def open_budgets(character: Character, at: datetime | None = None) -> list[Budget]:
    """The one that closes first comes first. Periods may overlap, as may an extended deadline."""
    now = at or timezone.now()
    begun = Period.objects.filter(chronicle_id=character.chronicle_id, opens_at__lte=now)
    periods = _tallied(character.pk, begun).filter(Q(closes_at__gte=now) | Q(extended__gte=now))
    return sorted(map(_budget, periods), key=lambda budget: budget.closes_at)


def before_deadline(period: str = "period") -> Case:
    """For a record that links to a character and, through `period`, perhaps to a period."""
    now = timezone.now()
    extended = Allowance.objects.filter(
        period=OuterRef(period), character=OuterRef("character"), closes_at__gte=now
    )
    has_none = Q(**{period: None}) | Q(character__player=None)
    is_open = Q(**{f"{period}__closes_at__gte": now}) | Exists(extended)
    return Case(When(has_none | is_open, then=True), default=False)


def budget_for(budgets: list[Budget], needed: int) -> Budget | None:
    """The first with enough actions left, or else the one with the most."""
    return max(budgets, key=lambda budget: min(budget.left, needed), default=None)


def _spending(period: Period) -> list[QuerySet[Any]]:
    """For subqueries: a character's learning, then the three things that take one action each."""
    theirs = {"period": period, "character": OuterRef("pk")}
    found: list[QuerySet[Any]] = [
        Request.objects.live().filter(actions__gt=0, **theirs),
        Request.objects.agreed().filter(period=period, teacher=OuterRef("pk")),
        DowntimeAction.objects.filter(status__in=DowntimeAction.SUBMITTED, **theirs),
        Help.objects.given().filter(action__period=period, character=OuterRef("pk")),
    ]
    return [x.order_by() for x in found]


def _playing_in(period: Period) -> CharacterQuerySet:
    return Character.objects.active().of_players().filter(chronicle_id=period.chronicle_id)


def silent_in(period: Period) -> CharacterQuerySet:
    """Players' characters who have used none of their actions."""
    nothing_spent = (~Exists(x) for x in _spending(period))
    return _playing_in(period).filter(*nothing_spent).select_related("player__user")


def deadlines_in(period: Period) -> defaultdict[UUID, datetime]:
    """Each character's own."""
    later = period.allowances.filter(closes_at__gt=period.closes_at)
    extended = {x.character_id: x.closes_at for x in later if x.closes_at}
    return defaultdict(lambda: period.closes_at, extended)


def _reachable(found: CharacterQuerySet) -> QuerySet[Character]:
    return found.owned(Ownership.PLAYED).select_related(None).only("player")


def to_remind(member: Member, period: Period) -> QuerySet[Character]:
    """Those who have submitted nothing and still can, whose player has an account."""
    now = timezone.now()
    silent = _reachable(silent_in(period)).exclude(player=member)
    if now < period.opens_at:
        return silent.none()
    if now < period.closes_at:
        return silent
    return silent.filter(pk__in=period.allowances.filter(closes_at__gt=now).values("character"))


def unfinished_in(period: Period) -> list[Character]:
    """Those with actions left or an unsent draft, whose player has an account."""
    learning, *others = _spending(period)
    used = Coalesce(Subquery(learning.values(n=Func("actions", function="SUM"))), 0)
    spent = sum((Subquery(x.values(n=Func("status", function="COUNT"))) for x in others), used)
    extra = period.allowances.filter(character=OuterRef("pk")).values("extra_actions")
    drafts = DowntimeAction.objects.filter(
        character=OuterRef("pk"), by=OuterRef("player"), status=DowntimeAction.Status.DRAFT
    )
    playing = _reachable(_playing_in(period)).alias(
        spent=ExpressionWrapper(spent, IntegerField()),
        allowed=Coalesce(Subquery(extra), 0) + period.actions,
    )
    return list(playing.filter(Q(spent__lt=F("allowed")) | Exists(drafts.exclude(text=""))))


def backgrounds_spent(character: Character, period: Period | None) -> Counter[str]:
    """Nothing carries over between actions that were allowed outside any period."""
    actions = character.downtime_actions.filter(status__in=DowntimeAction.SUBMITTED, period=period)
    spent = actions.values_list("backgrounds", flat=True) if period else ()
    return sum(map(Counter[str], spent), Counter[str]())
