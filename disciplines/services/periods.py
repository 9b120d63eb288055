from datetime import datetime
from types import EllipsisType
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core import discord
from chronicles.core.links import to
from chronicles.core.services import log, reload_visible, required, service
from chronicles.core.shown import check_shown
from chronicles.models import Member, Role
from disciplines.models import Allowance, Period
from disciplines.queries import summaries


def _save(member: Member, period: Period, new_deadline: bool = True) -> Period:
    period.name = required(period.name, "name")
    if period.closes_at <= period.opens_at:
        raise ValidationError({"closes_at": _("The deadline must come after the opening.")})
    period.save()
    if new_deadline and period.closes_at > timezone.now():
        when = date_format(period.closes_at.astimezone(member.chronicle.zone), _("l j F, H:i T"))
        text = _("Deadline for %(name)s: %(when)s") % {"name": period, "when": when}
        discord.announce(member, text, to(member, "downtime"))
    return period


@service(Role.STORYTELLER)
def open_period(
    member: Member, name: str, opens_at: datetime, closes_at: datetime, actions: int | None = None
) -> Period:
    """The budget is fixed now, so that a later house rule leaves this period as it was."""
    actions = member.rules.house.actions if actions is None else actions
    log(member, _("opened the downtime period %(name)s"), name=name)
    times = {"opens_at": opens_at, "closes_at": closes_at}
    return _save(member, Period(chronicle=member.chronicle, name=name, actions=actions, **times))


@service(Role.STORYTELLER)
def change_period(member: Member, /, period: Period, **fields: Any) -> Period:
    period = reload_visible(member.chronicle.periods.all(), period)
    deadline = period.closes_at
    for field, value in fields.items():
        setattr(period, field, value)
    log(member, _("changed the downtime period %(name)s"), name=period)
    return _save(member, period, period.closes_at != deadline)


@service(Role.STORYTELLER)
def grant_allowance(
    member: Member,
    period: Period,
    character: Character,
    extra_actions: int | EllipsisType = ...,
    closes_at: datetime | EllipsisType | None = ...,
    shown: str | None = None,
) -> Allowance:
    """Whichever of the two is left out stays as it was."""
    period = reload_visible(member.chronicle.periods.all(), period)
    character = reload_visible(Character.objects.open_to(member), character)
    check_shown(shown, summaries.of_allowances(period))
    allowance, _new = Allowance.objects.get_or_create(period=period, character=character)
    if extra_actions is not ...:
        allowance.extra_actions = extra_actions
    if closes_at is not ...:
        if closes_at and closes_at <= period.closes_at:
            raise ValidationError({"closes_at": _("Give a time after the period’s own deadline.")})
        allowance.closes_at = closes_at
    allowance.save()
    facts = {"name": character, "period": period, "n": allowance.extra_actions}
    text = _("gave %(name)s %(n)d extra actions in %(period)s")
    log(member, text + (_(", and a later deadline") if allowance.closes_at else ""), **facts)
    return allowance
