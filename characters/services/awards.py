from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Entry, Kind
from characters.models.character import CharacterQuerySet
from characters.queries.ledger import awarded_in_month, balance, balances
from characters.services import journal
from chronicles.core.services import Overruling, enforce, required, service
from chronicles.models import Member, Role
from rulebook.core.refusals import Refusal
from rulebook.learning.awards import check_cap, check_funds, monthly_cap

# In an award's facts: starting XP and imported history count toward no month's cap.
OPENING_XP = {"opening": True}


def award_facts(member: Member) -> dict[str, Any]:
    return {"cap": monthly_cap(member.rules)}


def award_entry(
    member: Member, character: Character, amount: int, reason: str, **fields: Any
) -> journal.NewEntry:
    facts = award_facts(member) | fields.pop("facts", {})
    return journal.NewEntry(member, character, Kind.AWARD, reason, xp=amount, facts=facts, **fields)


def everyone_playing(member: Member) -> CharacterQuerySet:
    return Character.objects.open_to(member).active().of_players()


@service(Role.STORYTELLER)
def award_xp(
    member: Member,
    /,
    characters: Iterable[UUID],
    amount: int,
    reason: str,
    override: str = "",
    at: datetime | None = None,
    **facts: Any,
) -> Sequence[Entry]:
    """To all of them or to none. A negative amount takes XP away."""
    reason = required(reason)
    wanted = set(characters)
    at = at or timezone.now()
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
    facts["among"] = len({x.player_id for x in found} - {None})
    fields = {"effective_at": at, "facts": facts}
    entries = [
        award_entry(member, x, amount, reason, overruling=enforce(member, each, override), **fields)
        for x, each in broken.items()
    ]
    journal.write(member.rules, *entries)
    return journal.read_back(*entries)


def take_back(
    member: Member, entry: Entry, reason: str, override: str, broken: Iterable[Refusal] = ()
) -> Entry:
    reversal = journal.reversal(member, entry, reason, Overruling())
    funds = check_funds(entry.character.name, entry.xp, balance(entry.character).available)
    overruling = enforce(member, [*broken, *funds], override)
    journal.write(member.rules, replace(reversal, overruling=overruling))
    return journal.read_back(reversal)[0]
