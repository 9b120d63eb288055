"""A member's own record. None of this is logged: a line would say who has limits, and when."""

from collections.abc import Collection, Iterable
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from chronicles.core.errors import Conflict
from chronicles.core.services import service
from chronicles.core.shown import check_shown
from chronicles.models import Acceptance, Member, Role, SafetyRecord
from chronicles.models.safety import MAX_LIMITS
from chronicles.queries.members import staff_by_role
from chronicles.queries.safety import record_of
from chronicles.queries.settings import introduction_of


@service(Role.PLAYER)
def accept_conduct(member: Member, shown: str | None = None) -> Acceptance:
    conduct = introduction_of(member.chronicle).conduct
    if not conduct:
        raise Conflict(_("The club has no code of conduct yet."))
    check_shown(shown, [conduct])
    if earlier := Acceptance.objects.filter(member=member, text=conduct).first():
        return earlier
    facts = {"text": conduct, "created_at": timezone.now()}
    return Acceptance.objects.update_or_create(facts, member=member)[0]


def _tidied(kind: str, limits: Iterable[str]) -> list[str]:
    tidy = list(dict.fromkeys(" ".join(text.split()) for text in limits if text.strip()))
    if len(tidy) > MAX_LIMITS:
        raise ValidationError({kind: _("Give at most %(n)d.") % {"n": MAX_LIMITS}})
    return tidy


@service(Role.PLAYER)
def write_record(
    member: Member, /, shared_with: Collection[UUID] | None = None, **fields: Any
) -> SafetyRecord:
    """A sealed record is replaced whole, so that no change of its readers can open it."""
    record = record_of(member)
    SafetyRecord.objects.filter(member=member, sealed=True).delete()
    for field, value in fields.items():
        setattr(record, field, _tidied(field, value) if field in ("lines", "veils") else value)
    record.save()
    if shared_with is not None:
        readers = staff_by_role(member).filter(pk__in=shared_with)
        if len(readers) < len(set(shared_with)):
            raise ValidationError({"shared_with": _("Choose among the storytellers and admins.")})
        record.shared_with.set(readers)
    return record


@service(Role.PLAYER)
def reopen_record(member: Member, owner: Member) -> None:
    """One who reads it has made sure, in person, that the account is in its owner's hands."""
    record = get_object_or_404(SafetyRecord.objects.visible_to(member), member=owner)
    record.sealed = False
    record.save(update_fields=["sealed"])
