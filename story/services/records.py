"""A phone's records come back, and a storyteller decides about those that were held."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from chronicles.core.errors import Conflict
from chronicles.core.moments import moment
from chronicles.core.services import locked, parse, service
from chronicles.models import Member, Role
from story.models import Phone, PhoneRecord
from story.models.facts import KINDS
from story.services import phones
from story.services.replaying import replay, tell_makers

MAX_BATCH = 50
MAX_HELD = 1000  # of one member
MAX_FACTS = 50_000  # characters of JSON


@dataclass(frozen=True)
class Sent:
    """A record as it came. Only its key is sure to make sense."""

    key: str
    kind: str = ""
    at: datetime | None = None  # by the phone's clock
    offset: float | None = None  # of that clock, as the phone last knew it then
    facts: Any = None


def _storable(facts: Any) -> dict[str, Any]:
    """What is no object, or too long, is kept for a storyteller to read."""
    text = json.dumps(facts, ensure_ascii=False)
    if isinstance(facts, dict) and len(text) <= MAX_FACTS:
        return facts
    return {"unread": text[:MAX_FACTS]}


def _check_room(member: Member) -> None:
    if PhoneRecord.objects.filter(chronicle=member.chronicle_id, by=member).held()[MAX_HELD:]:
        raise Conflict(_("Too many of your records wait for a storyteller. The phone keeps these."))


def _store(member: Member, phone: Phone, new: Sequence[Sent]) -> None:
    _check_room(member)
    now = timezone.now()
    records = []
    for place, sent in enumerate(new):
        at = phones.true_time(phone, sent.at, sent.offset)
        record = PhoneRecord(
            chronicle_id=member.chronicle_id,
            created_at=now,
            by=member,
            key=sent.key,
            place=place,
            kind=sent.kind,
            at=at or now,
            is_timed=bool(at),
            facts=_storable(sent.facts),
        )
        records.append(record)
    replay(member, records)


def take_in(
    member: Member,
    device: str = "",
    sent_at: datetime | None = None,
    waiting: int = 0,
    records: Sequence[Sent] = (),
) -> tuple[Phone, list[PhoneRecord]]:
    """It needs no permission: the records of one who has lost hers, or has left, are held.

    Only a batch with something new takes the lock, so a mere report has no panel drawn again.
    """
    keys = [x.key for x in records]
    stored = PhoneRecord.objects.filter(by=member, key__in=keys)
    is_new = stored.count() < len(set(keys))
    with locked(member) if is_new else transaction.atomic():
        phone = phones.hear_from(member, device, sent_at)
        seen = set(stored.values_list("key", flat=True))
        new: dict[str, Sent] = {}
        for sent in (x for x in records if x.key not in seen):
            new.setdefault(sent.key, sent)
        if new:
            _store(member, phone, list(new.values()))
        phones.note_report(phone, waiting)
        by_key = {x.key: x for x in stored.all()}
    return phone, [by_key[key] for key in keys]


def take_in_tap(
    member: Member, key: str, kind: str, at: datetime, facts: dict[str, Any]
) -> PhoneRecord:
    """One that an ordinary page kept until it had signal. Its time is by the server's clock."""
    with locked(member):
        if earlier := PhoneRecord.objects.filter(by=member, key=key).first():
            return earlier
        _check_room(member)
        owned = {"chronicle_id": member.chronicle_id, "by": member}
        record = PhoneRecord(**owned, key=key, kind=kind, at=at, facts=_storable(facts))
        replay(member, [record])
        return record


def _held(member: Member, ids: Collection[UUID]) -> list[PhoneRecord]:
    records = list(PhoneRecord.objects.visible_to(member).filter(pk__in=ids))
    if len(records) < len(set(ids)):
        raise Http404
    if any(x.outcome != PhoneRecord.Outcome.HELD for x in records):
        raise Conflict(_("That has been settled already."))
    for record in records:
        record.decided_by = member
    return records


@service(Role.STORYTELLER)
def apply_anyway(
    member: Member, id: UUID, facts: dict[str, Any] | None = None, at: datetime | None = None
) -> PhoneRecord:
    """As her own ruling, which overrules every refusal. `facts` and `at` change it first."""
    (record,) = _held(member, [id])
    if facts is not None:
        if record.kind not in KINDS:
            raise ValidationError({"facts": _("Seneschal knows no record of this kind.")})
        if parse(KINDS[record.kind], facts) != record.read():
            record.changed = facts
    if at and at < min(record.at, record.created_at - phones.OLDEST):
        message = _("That is over %(days)d days before this record arrived. Check the date.")
        raise ValidationError({"at": message % {"days": phones.OLDEST.days}})
    record.at = moment(at) if at else record.at
    replay(member, [record])
    if record.outcome == PhoneRecord.Outcome.HELD:
        raise Conflict(record.reason)
    tell_makers(member, [record])
    return record


@service(Role.STORYTELLER)
def apply_all_anyway(member: Member, ids: Collection[UUID]) -> list[PhoneRecord]:
    """It gives those that even she cannot apply, which stay as they were."""
    records = _held(member, ids)
    reasons = {x: x.reason for x in records}
    replay(member, records)
    left = [x for x in records if x.outcome == PhoneRecord.Outcome.HELD]
    for record in left:
        record.decided_by = None
        record.reason = reasons[record]  # hers may name what its maker must not know
        record.save()
    tell_makers(member, set(records) - set(left))
    return left


@service(Role.STORYTELLER)
def drop(member: Member, id: UUID, answer: str = "") -> PhoneRecord:
    (record,) = _held(member, [id])
    record.outcome = PhoneRecord.Outcome.DROPPED
    record.answer = answer.strip()
    record.save()
    tell_makers(member, [record])
    return record


@service(Role.STORYTELLER)
def put_back(member: Member, id: UUID) -> PhoneRecord:
    """For one that was dropped by mistake."""
    record = get_object_or_404(PhoneRecord.objects.visible_to(member), pk=id)
    if record.outcome != PhoneRecord.Outcome.DROPPED:
        raise Conflict(_("That has not been dropped."))
    record.outcome = PhoneRecord.Outcome.HELD
    record.decided_by = None
    record.answer = ""
    record.save()
    return record
