"""Confidential reports. Nothing here logs, mails or indexes."""

from collections.abc import Collection
from uuid import UUID

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from chronicles.core.errors import Conflict
from chronicles.core.services import reload_visible, required, service
from chronicles.core.shown import check_shown
from chronicles.core.throttle import HOUR
from chronicles.models import Concern, ConcernMessage, ConcernReader, Member, Role
from chronicles.queries.safety import possible_readers

REPORTS_AN_HOUR = 20
MAX_MESSAGES = 500


@service(Role.PLAYER)
def raise_concern(
    member: Member, text: str, not_for: Collection[UUID] = (), shown: str | None = None
) -> Concern:
    """Its readers are fixed now. If there are none, it waits until she lets somebody in."""
    holders = possible_readers(member)
    check_shown(shown, holders)
    left_out = member.chronicle.members.filter(pk__in=not_for)
    if len(left_out) < len(set(not_for)):
        raise ValidationError({"not_for": _("Choose among the members of this chronicle.")})
    lately = Concern.objects.written_by(member).filter(created_at__gte=timezone.now() - HOUR)
    if lately.count() >= REPORTS_AN_HOUR:
        raise Conflict(_("You have sent many reports just now. Add this to one of them."))
    concern = Concern.objects.create(by=member, text=required(text, "text"))
    concern.not_for.set(left_out)
    ConcernReader.objects.bulk_create(
        ConcernReader(concern=concern, member=holder) for holder in holders.exclude(pk__in=not_for)
    )
    return concern


@service(Role.PLAYER)
def add_message(member: Member, concern: Concern, text: str) -> ConcernMessage:
    concern = reload_visible(Concern.objects.visible_to(member), concern)
    if concern.messages.count() >= MAX_MESSAGES:
        raise Conflict(_("This thread is full. Go on in a new report."))
    message = concern.messages.create(by=member, text=required(text, "text"))
    concern.readers.exclude(member=member).update(unread=True)
    concern.unread = concern.by_id != member.pk
    concern.save(update_fields=["unread"])
    return message


@service(Role.PLAYER)
def mark_read(member: Member, concern: Concern) -> None:
    Concern.objects.written_by(member).filter(pk=concern.pk).update(unread=False)
    member.readerships.filter(concern=concern).update(unread=False)


def _own(member: Member, concern: Concern) -> Concern:
    concern = reload_visible(Concern.objects.visible_to(member), concern)
    if concern.by_id != member.pk:
        raise PermissionDenied(_("Only its writer decides that."))
    return concern


@service(Role.PLAYER)
def let_in(member: Member, concern: Concern, holder: UUID) -> Concern:
    concern = _own(member, concern)
    if not (reader := possible_readers(member).filter(pk=holder).first()):
        raise ValidationError({"member": _("They do not have the safety duty.")})
    concern.not_for.remove(reader)
    concern.readers.get_or_create(member=reader)
    return concern


@service(Role.PLAYER)
def leave_out(member: Member, concern: Concern, holder: UUID) -> Concern:
    concern = _own(member, concern)
    if readership := concern.readers.filter(member=holder).first():
        concern.not_for.add(readership.member)
        readership.delete()
    return concern


@service(Role.PLAYER)
def reopen(member: Member, concern: Concern) -> Concern:
    """A reader has made sure, in person, that the writer's account is in her own hands."""
    concern = reload_visible(Concern.objects.sent_to(member), concern)
    concern.sealed = False
    concern.save(update_fields=["sealed"])
    return concern


@service(Role.PLAYER)
def delete_concern(member: Member, concern: Concern) -> None:
    """For its writer, or for a reader once the writer has no account."""
    concern = reload_visible(Concern.objects.visible_to(member), concern)
    if concern.by.user_id:
        _own(member, concern)
    concern.delete()
