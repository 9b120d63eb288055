"""Who gets a mail when something needs them. Nobody is told of what they could not see."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import wraps
from typing import ParamSpec
from uuid import UUID

from django.conf import settings

from chronicles.core import mail
from chronicles.models import Member
from disciplines.models import DowntimeAction, Drink, Request

P = ParamSpec("P")
PLAYERS_QUIET = timedelta(hours=1)
STAFF_QUIET = timedelta(hours=12)


def _with_mail(notify: Callable[P, None]) -> Callable[P, None]:
    """A site that sends no mail makes no queries for it."""

    @wraps(notify)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> None:
        if settings.SENDS_MAIL:
            notify(*args, **kwargs)

    return guarded


@_with_mail
def players(actor: Member, about: str, ids: Iterable[UUID | None]) -> None:
    mail.notify(actor, Member.objects.filter(pk__in=list(ids)), about, PLAYERS_QUIET)


@_with_mail
def staff(actor: Member) -> None:
    mail.notify(actor, actor.chronicle.members.staff(), "queue", STAFF_QUIET)


@_with_mail
def drink_logged(actor: Member, drink: Drink) -> None:
    staff(actor)
    if (donor := drink.donor.player) and Drink.objects.to_confirm(donor).contains(drink):
        players(actor, "drink", [donor.pk])


@_with_mail
def request_logged(actor: Member, request: Request) -> None:
    staff(actor)
    teacher = request.teacher.player if request.teacher else None
    if teacher and Request.objects.taught_by(teacher).contains(request):
        players(actor, "lesson", [teacher.pk])


@_with_mail
def decided(actor: Member, record: Drink | Request | DowntimeAction) -> None:
    character = record.drinker if isinstance(record, Drink) else record.character
    if not isinstance(record, DowntimeAction):
        players(actor, "decision", [character.player_id])
    elif record.status == DowntimeAction.Status.ANSWERED:
        players(actor, "answer", [character.player_id])
