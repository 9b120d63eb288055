from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet, Sum
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from characters import journal
from characters.ledger import balance, balances
from characters.models import Character, Entry, Kind
from chronicles.errors import Conflict
from chronicles.models import Member, Role
from chronicles.writing import Overruling, enforce, fresh, required, service
from rulebook.awards import check_cap, check_funds, monthly_cap

# In an award's facts: starting XP and imported history count toward no month's cap.
OPENING_XP = {"opening": True}


def awarded_in_month(
    member: Member, characters: Iterable[Character], moment: datetime
) -> dict[UUID, int]:
    local = moment.astimezone(member.chronicle.zone)
    first = local.replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    following = (first + timedelta(days=32)).replace(day=1)
    awards = Entry.objects.standing().filter(
        character__in=characters,
        kind=Kind.AWARD,
        xp__gt=0,
        effective_at__gte=first,
        effective_at__lt=following,
    )
    counted = awards.exclude(facts__has_key="opening").order_by()
    return dict(counted.values_list("character").annotate(Sum("xp")))


def award_entry(
    member: Member, character: Character, amount: int, reason: str, **fields: Any
) -> Entry:
    facts = {"cap": monthly_cap(member.rules), **fields.pop("facts", {})}
    return journal.draft(member, character, Kind.AWARD, reason, xp=amount, facts=facts, **fields)


def everyone_playing(member: Member) -> QuerySet[Character]:
    return Character.objects.open_to(member).active().filter(player__isnull=False)


@service(Role.STORYTELLER)
def award_xp(
    member: Member,
    characters: Iterable[UUID],
    amount: int,
    reason: str,
    override: str = "",
    at: datetime | None = None,
) -> Sequence[Entry]:
    """To all of them or to none. A negative amount takes XP away."""
    reason, wanted, at = required(reason), set(characters), at or timezone.now()
    if not amount:
        raise ValidationError({"amount": _("Give an amount other than zero.")})
    if not wanted:
        raise ValidationError({"characters": _("Choose at least one character.")})
    found = list(Character.objects.open_to(member).filter(pk__in=wanted))
    if len(found) < len(wanted):
        raise Http404

    if amount > 0:
        month = awarded_in_month(member, found, at)
        broken = {x: [*check_cap(member.rules, x.name, amount, month.get(x.pk, 0))] for x in found}
    else:
        funds = balances(found)
        broken = {x: [*check_funds(x.name, -amount, funds[x.pk].available)] for x in found}
    enforce(member, [refusal for each in broken.values() for refusal in each], override)
    fields = {"effective_at": at, "facts": {"among": len({x.player_id for x in found} - {None})}}
    entries = [
        award_entry(member, x, amount, reason, overruling=enforce(member, each, override), **fields)
        for x, each in broken.items()
    ]
    return journal.write(member.rules, *entries)


def take_back(member: Member, entry: Entry, reason: str, override: str) -> Entry:
    reversal = journal.reversal(member, entry, reason, Overruling())
    available = balance(entry.character).available
    overruling = enforce(member, check_funds(entry.character.name, entry.xp, available), override)
    reversal.overruled, reversal.override = list(overruling.codes), overruling.reason
    return journal.write(member.rules, reversal)[0]


@service(Role.ADMIN)
def reverse_entry(member: Member, entry: Entry, reason: str, override: str = "") -> Entry:
    entry = fresh(Entry.objects.visible_to(member), entry)
    if entry.kind == Kind.OPENING:
        raise Conflict(_("An opening sheet cannot be reversed. Edit the sheet instead."))
    if entry.kind == Kind.PURCHASE:
        raise Conflict(_("A purchase is taken back by undoing its request."))
    return take_back(member, entry, required(reason), override)
