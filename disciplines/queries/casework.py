"""What surrounds a downtime action."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from chronicles.models import Member
from disciplines.models import DowntimeAction, Help
from disciplines.models.downtime import HelpQuerySet
from disciplines.queries.budget import before_deadline
from rulebook.core.words import fold

Status = DowntimeAction.Status
Reader = DowntimeAction.Reader
MAX_RIVALS = 20


def plan_of(member: Member, action: DowntimeAction) -> dict[str, object]:
    """Its target, helpers and Backgrounds, in words that the member may read."""
    character = action.character
    target = action.target.name_for(member) if action.target else ""
    helpers = action.helpers.select_related("character")
    return {
        "aim": " · ".join(filter(None, (target, action.subject))),
        "helpers": [
            (x.pk, x.character.name_for(member), x.status, x.get_status_display()) for x in helpers
        ],
        "spent": [
            (character.trait_name(member.rules, x), n) for x, n in action.backgrounds.items()
        ],
    }


@dataclass(frozen=True)
class HelpAsked:
    id: UUID
    helper: UUID
    helper_name: str
    asker: str
    kind: str
    text: str
    status: str
    is_open: bool  # she may still answer, or change her mind


def help_asked(member: Member, found: Iterable[Any]) -> list[HelpAsked]:
    """`found` are from `with_askers`."""
    return [
        HelpAsked(
            x.pk,
            x.character_id,
            x.character.name,
            x.action.character.name_for(member),
            x.action.kind,
            x.action.text,
            x.status,
            x.action.status in DowntimeAction.UNANSWERED and (x.in_time or member.is_storyteller),
        )
        for x in found
    ]


def with_askers(member: Member) -> HelpQuerySet:
    asked = Help.objects.asked_of(member).select_related("character", "action__character")
    return asked.annotate(in_time=before_deadline("action__period"))


def _alike(one: str, other: str) -> bool:
    """“Holt” is “Mr Holt”."""
    fewer, more = sorted(({*re.findall(r"\w+", fold(x))} for x in (one, other)), key=len)
    return bool(fewer) and fewer <= more


def same_target(action: DowntimeAction) -> list[DowntimeAction]:
    """The period's other actions that aim at its target, or at its own character. For staff."""
    others = DowntimeAction.objects.filter(
        chronicle_id=action.chronicle_id,
        period=action.period_id,
        status__in=DowntimeAction.SUBMITTED,
    ).exclude(pk=action.pk)
    names = [action.subject, action.target.name if action.target else ""]
    aims = others.exclude(subject="", target=None)
    alike = [
        pk
        for pk, subject, target, name in aims.values_list(
            "pk", "subject", "target", "target__folded_name"
        )
        if target == action.character_id
        or any(_alike(a, b) for a in names for b in (subject, name or ""))
    ]
    return list(others.filter(pk__in=alike[:MAX_RIVALS]).select_related("character", "target"))


def can_be_answered(action: DowntimeAction) -> bool:
    """Leaving play withdraws her actions, but one of them may be how she died."""
    left_play = action.status == Status.WITHDRAWN and not action.character.is_active
    return left_play or action.status in DowntimeAction.UNANSWERED


def to_answer(member: Member) -> QuerySet[DowntimeAction]:
    """Not those of another storyteller, of her own character, or that wait for a player's reply."""
    taken = Q(assigned_to__in=member.chronicle.members.staff().exclude(pk=member.pk))
    pending = DowntimeAction.objects.filter(chronicle_id=member.chronicle_id, status=Status.PENDING)
    return pending.exclude(taken).exclude(unread_by=Reader.PLAYER).exclude(character__player=member)


def next_after(member: Member, action: DowntimeAction) -> UUID | None:
    """It comes round again to those that were skipped."""
    others = to_answer(member).exclude(pk=action.pk).values_list("pk", flat=True)
    later = Q(created_at__gt=action.created_at) | Q(created_at=action.created_at, pk__gt=action.pk)
    return others.filter(later).first() or others.first()
