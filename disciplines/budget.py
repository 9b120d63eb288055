"""Downtime actions: how many a character has, and until when."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Exists, F, FilteredRelation, Func, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from characters.models import Character
from disciplines.models import DowntimeAction, Period, Request


@dataclass(frozen=True)
class Budget:
    period: Period
    total: int
    used: int
    closes_at: datetime

    @property
    def left(self) -> int:
        return max(self.total - self.used, 0)


def _total(found: QuerySet[Request] | QuerySet[DowntimeAction], sql: str, field: str) -> Subquery:
    here = found.filter(period=OuterRef("pk")).order_by()
    return Subquery(here.values(total=Func(field, function=sql)))


def _budgets(character: Character, periods: QuerySet[Period], when: Q) -> list[Budget]:
    live = Request.objects.live()
    lessons = live.filter(teacher=character, consented_by__isnull=False)
    written = DowntimeAction.objects.filter(
        character=character, status__in=DowntimeAction.SUBMITTED
    )
    found = (
        periods.alias(
            own=FilteredRelation("allowances", condition=Q(allowances__character=character))
        )
        .annotate(
            extra=F("own__extra_actions"),
            extended=F("own__closes_at"),
            learning=_total(live.filter(character=character), "SUM", "actions"),
            teaching=_total(lessons, "COUNT", "status"),
            other=_total(written, "COUNT", "status"),
        )
        .filter(when)
    )
    return [
        Budget(
            x,
            total=x.actions + (x.extra or 0),
            used=(x.learning or 0) + x.teaching + x.other,
            closes_at=max(x.closes_at, x.extended or x.closes_at),
        )
        for x in found
    ]


def budget_in(character: Character, period: Period) -> Budget:
    return _budgets(character, Period.objects.filter(pk=period.pk), Q())[0]


def open_budgets(character: Character) -> list[Budget]:
    """The one that closes first comes first. Periods may overlap, as may an extended deadline."""
    now = timezone.now()
    begun = Period.objects.filter(chronicle_id=character.chronicle_id, opens_at__lte=now)
    found = _budgets(character, begun, Q(closes_at__gte=now) | Q(extended__gte=now))
    return sorted(found, key=lambda budget: budget.closes_at)


def budget_for(budgets: list[Budget], needed: int) -> Budget | None:
    """The first with room, or else the one that comes nearest."""
    return max(budgets, key=lambda budget: min(budget.left, needed), default=None)


def silent_in(period: Period) -> QuerySet[Character]:
    """Players' characters who have submitted nothing."""
    theirs = {"period": period, "character": OuterRef("pk")}
    return (
        Character.objects.active()
        .filter(chronicle_id=period.chronicle_id, player__isnull=False)
        .exclude(Exists(Request.objects.live().filter(**theirs)))
        .exclude(
            Exists(DowntimeAction.objects.filter(status__in=DowntimeAction.SUBMITTED, **theirs))
        )
        .select_related("player__user")
    )
