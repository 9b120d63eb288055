from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.models import Member, Role
from chronicles.writing import fresh, log, required, service
from disciplines.models import Allowance, Period


def _save(period: Period) -> Period:
    period.name = required(period.name, "name")
    if period.closes_at <= period.opens_at:
        raise ValidationError({"closes_at": _("The deadline must come after the opening.")})
    period.save()
    return period


@service(Role.STORYTELLER)
def open_period(
    member: Member, name: str, opens_at: datetime, closes_at: datetime, actions: int | None = None
) -> Period:
    """The budget is fixed now, so that a later house rule leaves this period as it was."""
    actions = member.rules.house.actions if actions is None else actions
    log(member, _("opened the downtime period %(name)s"), name=name)
    times = {"opens_at": opens_at, "closes_at": closes_at}
    return _save(Period(chronicle=member.chronicle, name=name, actions=actions, **times))


@service(Role.STORYTELLER)
def change_period(member: Member, /, period: Period, **fields: Any) -> Period:
    period = fresh(member.chronicle.periods.all(), period)
    for field, value in fields.items():
        setattr(period, field, value)
    log(member, _("changed the downtime period %(name)s"), name=period)
    return _save(period)


@service(Role.STORYTELLER)
def grant_allowance(
    member: Member,
    period: Period,
    character: Character,
    extra_actions: int = 0,
    closes_at: datetime | None = None,
) -> Allowance:
    """Replaces whatever the character was allowed before."""
    period = fresh(member.chronicle.periods.all(), period)
    character = fresh(Character.objects.open_to(member), character)
    if closes_at and closes_at <= period.closes_at:
        raise ValidationError({"closes_at": _("Give a time after the period’s own deadline.")})
    facts = {"name": character, "period": period, "n": extra_actions}
    text = _("gave %(name)s %(n)d extra actions in %(period)s")
    log(member, text + (_(", and a later deadline") if closes_at else ""), **facts)
    granted = {"extra_actions": extra_actions, "closes_at": closes_at}
    return Allowance.objects.update_or_create(granted, period=period, character=character)[0]
