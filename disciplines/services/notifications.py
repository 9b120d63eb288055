"""Who gets a mail when something needs them. Nobody is told of what they could not see."""

from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID

from django.conf import settings

from chronicles.core import mail
from chronicles.models import Member
from disciplines.models import DowntimeAction, Drink, Request

PLAYERS_QUIET = timedelta(hours=1)
STAFF_QUIET = timedelta(hours=12)


def players(actor: Member, about: str, ids: Iterable[UUID | None]) -> None:
    mail.notify(actor, Member.objects.filter(pk__in=ids), about, PLAYERS_QUIET)


def staff(actor: Member) -> None:
    mail.notify(actor, actor.chronicle.members.staff(), "queue", STAFF_QUIET)


def drink_logged(actor: Member, drink: Drink) -> None:
    staff(actor)
    if (
        settings.SENDS_MAIL
        and (donor := drink.donor.player)
        and Drink.objects.to_confirm(donor).contains(drink)
    ):
        players(actor, "drink", [donor.pk])


def request_logged(actor: Member, request: Request) -> None:
    staff(actor)
    teacher = request.teacher.player if request.teacher and settings.SENDS_MAIL else None
    if teacher and Request.objects.taught_by(teacher).contains(request):
        players(actor, "lesson", [teacher.pk])


def decided(actor: Member, record: Drink | Request | DowntimeAction) -> None:
    character = record.drinker if isinstance(record, Drink) else record.character
    if not isinstance(record, DowntimeAction):
        players(actor, "decision", [character.player_id])
    elif record.status == DowntimeAction.Status.ANSWERED:
        players(actor, "answer", [character.player_id])
