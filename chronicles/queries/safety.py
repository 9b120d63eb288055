from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Prefetch, Q, QuerySet
from django.utils import timezone

from chronicles.models import (
    Acceptance,
    Concern,
    ConcernReader,
    Introduction,
    Member,
    Permission,
    SafetyChange,
    SafetyRecord,
)
from chronicles.queries.members import fellows_of
from rulebook.core.words import fold

CHANGES_ARE_NEWS = timedelta(days=35)
LEAVERS_STAY = timedelta(days=90)


def safety_holders(member: Member) -> QuerySet[Member]:
    """Every member is told who they are."""
    return fellows_of(member).who_may(Permission.READ_SAFETY)


def possible_readers(member: Member) -> QuerySet[Member]:
    return safety_holders(member).exclude(pk=member.pk)


def not_yet_readers(member: Member, concern: Concern) -> QuerySet[Member]:
    return possible_readers(member).exclude(readerships__concern=concern)


def safety_changes(member: Member) -> QuerySet[SafetyChange]:
    found = SafetyChange.objects.filter(member__chronicle=member.chronicle_id)
    return found.select_related("member__user", "by__user")


def concerns_of(member: Member) -> QuerySet[Concern]:
    """With the people whom each names."""
    readers = ConcernReader.objects.select_related("member__user").order_by("member__user__handle")
    left_out = Member.objects.select_related("user").order_by("user__handle")
    found = Concern.objects.visible_to(member).select_related("by__user")
    return found.prefetch_related(Prefetch("readers", readers), Prefetch("not_for", left_out))


def record_of(member: Member) -> SafetyRecord:
    """Her own. It is blank if she has none, or it is closed to her."""
    own = SafetyRecord.objects.filter(member=member, sealed=False)
    return (None if member.viewing_as else own.first()) or SafetyRecord(member=member)


def acceptance_of(member: Member) -> Acceptance | None:
    return Acceptance.objects.filter(member=member).first()


def conduct_to_accept(member: Member) -> QuerySet[Introduction]:
    accepted = Acceptance.objects.filter(member=member).values("text")
    written = Introduction.objects.filter(chronicle=member.chronicle_id).exclude(conduct="")
    return written.exclude(conduct__in=accepted)


def recent_changes(member: Member) -> QuerySet[SafetyChange]:
    """Long enough that a member who comes once a month is told."""
    since = timezone.now() - CHANGES_ARE_NEWS
    return safety_changes(member).filter(created_at__gte=since)


def may_see_club(member: Member) -> bool:
    return member.is_storyteller or member.safety


def _as_one_list(limits: Iterable[str]) -> dict[str, str]:
    """By the alphabet and each once, so that neither order nor number tells whose one is."""
    return dict(sorted((fold(text), text) for text in limits))


def club_limits(member: Member) -> dict[str, list[str]]:
    """Everybody's lines and veils, with no names. One's line outweighs another's veil.

    Those who have left drop off together as a quarter begins. Otherwise an admin could remove
    somebody, and see which limits went with her.
    """
    then = timezone.now() - LEAVERS_STAY
    quarter = datetime(then.year, then.month - (then.month - 1) % 3, 1, tzinfo=then.tzinfo)
    records = SafetyRecord.objects.filter(
        Q(member__left_at=None) | Q(member__left_at__gte=quarter),
        member__chronicle=member.chronicle_id,
        on_club_list=True,
    )
    lines = _as_one_list(text for record in records for text in record.lines)
    veils = _as_one_list(text for record in records for text in record.veils)
    return {
        "lines": list(lines.values()),
        "veils": [text for folded, text in veils.items() if folded not in lines],
    }


@dataclass(frozen=True)
class Person:
    """A member's record, as far as its reader may know it."""

    member: Member
    accepted_at: datetime | None
    accepted_current: bool
    lines: list[str]
    veils: list[str]
    emergency_contact: str
    sealed: bool


def people(member: Member, others: Sequence[Member], conduct: str) -> list[Person]:
    """A record that she may not read looks the same as none."""
    accepted = {x.member_id: x for x in Acceptance.objects.filter(member__in=others)}
    records = {
        x.member_id: x for x in SafetyRecord.objects.visible_to(member).filter(member__in=others)
    }
    contacts = {pk: record.emergency_contact for pk, record in records.items()}
    if member.may(Permission.READ_SAFETY):  # whoever reads her limits, they can call for help
        every = SafetyRecord.objects.filter(member__in=others).exclude(member=member, sealed=True)
        contacts = dict(every.values_list("member", "emergency_contact"))
    found = []
    for other in others:
        acceptance = accepted.get(other.pk)
        record = records.get(other.pk) or SafetyRecord()
        person = Person(
            other,
            accepted_at=acceptance.created_at if acceptance else None,
            accepted_current=acceptance is not None and acceptance.text == conduct,
            lines=record.lines,
            veils=record.veils,
            emergency_contact=contacts.get(other.pk, ""),
            sealed=record.sealed,
        )
        found.append(person)
    return found
