"""Phones' records in words."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.utils.translation import gettext as _

from characters.models import Character, Status
from chronicles.models import Member
from conflicts.models import Deed, StatusChange
from conflicts.queries.wording import circumstances, with_details
from rulebook.core.names import name_of
from rulebook.core.words import title
from rulebook.play.challenges import Attempt
from rulebook.rulesets import sentences
from rulebook.rulesets.rules import Rules
from story.models import PhoneRecord
from story.models import facts as kinds


@dataclass(frozen=True)
class Worded:
    record: PhoneRecord
    line: str  # what was recorded
    text: str  # what its maker wrote, or else facts that cannot be read
    can_be_applied: bool
    departures: Sequence[Deed] = ()  # the deeds by which those whom it names died or retired


def _result(facts: kinds.Contest) -> list[str]:
    found = circumstances(facts.throw, (), ())
    if facts.succeeded is not None:
        found.append(_("it worked") if facts.succeeded else _("it failed"))
    if facts.successes is not None:
        found.append(_("successes: %(number)d") % {"number": facts.successes})
    return found


def _contest(facts: kinds.Contest, what: str, names: Sequence[str]) -> str:
    who = " → ".join(filter(None, (names[0], ", ".join(names[1:]))))
    return with_details(f"{who}: {what}", _result(facts))


def _line(rules: Rules, facts: kinds.Facts, named: Mapping[UUID, str]) -> str:
    names = [named.get(pk, _("Somebody")) for pk in facts.parties]
    who = {"name": names[0] if names else ""}
    match facts:
        case kinds.CheckIn():
            return _("%(name)s checked in") % who
        case kinds.Paid():
            return (_("%(name)s has paid") if facts.paid else _("%(name)s has not paid")) % who
        case kinds.Wound():
            return f"{names[0]}: {facts.amount} {name_of(facts.kind)}"
        case kinds.Tracker():
            return f"{names[0]}: {name_of(facts.tracker)} {facts.step:+d}"
        case kinds.Condition():
            return f"{names[0]}: {sentences.condition(rules, facts.condition)}"
        case kinds.Lift():
            lifted = who | {"condition": sentences.condition(rules, facts.condition)}
            return _("%(name)s: no longer %(condition)s") % lifted
        case kinds.Challenge():
            tried = Attempt(attack=facts.attack, traits=tuple(facts.traits), frenzy=facts.frenzy)
            return _contest(facts, tried.name, names)
        case kinds.Power():
            power = rules.powers.get(facts.power)
            return _contest(facts, power.name if power else title(facts.power), names)
        case kinds.Clash():
            sides = {"sides": ", ".join(names), "winner": named.get(facts.winner, _("Somebody"))}
            return _("Clash of Wills between %(sides)s, won by %(winner)s") % sides
        case kinds.Tap():
            return facts.words or _("A tap that waited for signal")
        case kinds.Boon():
            boon = {"creditor": names[0], "debtor": names[1], "level": facts.level.label}
            return _("%(debtor)s owes %(creditor)s a boon: %(level)s") % boon
        case kinds.Action():
            return _("A downtime action of %(name)s") % who
    return _("A note about %(name)s") % who if names else _("A note")


def _written(facts: kinds.Facts) -> str:
    return next((getattr(facts, x) for x in ("text", "reason", "words") if hasattr(facts, x)), "")


def _unread(record: PhoneRecord) -> str:
    return "\n".join([record.kind, *(f"{name}: {x}" for name, x in record.facts.items())])


def _departures(member: Member, ids: Collection[UUID]) -> dict[UUID, Deed]:
    """The last of each, for one who reads the night's log."""
    if not member.is_storyteller:
        return {}
    gone = StatusChange.objects.filter(character__in=ids, deed__undone_at=None)
    gone = gone.exclude(character__status=Status.ACTIVE).select_related("deed__by__user")
    return {x.character_id: x.deed for x in gone.order_by("deed__number")}


def worded(member: Member, records: Sequence[PhoneRecord]) -> list[Worded]:
    """A maker reads what she sent, never a storyteller's change, and only names that she knows."""
    read = {x: x.read(as_sent=not member.is_storyteller) for x in records}
    ids = {pk for facts in read.values() if facts for pk in facts.parties}
    known = Character.objects.visible_to(member).filter(pk__in=ids)
    named = dict(known.values_list("pk", "name"))
    gone = _departures(member, ids)

    def word(record: PhoneRecord, facts: kinds.Facts | None) -> Worded:
        if not facts:
            return Worded(record, _("A record that cannot be read"), _unread(record), False)
        departures = [gone[pk] for pk in dict.fromkeys(facts.parties) if pk in gone]
        line = _line(member.rules, facts, named)
        if isinstance(facts, kinds.Tap):
            return Worded(record, line, "", False, departures)
        return Worded(record, line, _written(facts), True, departures)

    return [word(record, facts) for record, facts in read.items()]


def reason_for_maker(record: PhoneRecord) -> str:
    if record.outcome == PhoneRecord.Outcome.APPLIED:
        return ""
    return record.answer or record.reason
