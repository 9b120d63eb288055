from uuid import UUID

from django.shortcuts import get_object_or_404

from chronicles.models import Member, User
from chronicles.models.members import MemberQuerySet, brings_a_visitor
from chronicles.models.permissions import STAFF

# Every request starts from this, so it is built once.
PRESENT = (
    Member.objects.present()  # type: ignore[no-redef]  # it fills in a cached property
    .select_related("chronicle")
    .annotate(has_a_visitor=brings_a_visitor())
)


def member_or_404(user: User, chronicle_id: UUID) -> Member:
    member = get_object_or_404(PRESENT, user=user, chronicle=chronicle_id)
    member.user = user
    return member


def fellows_of(member: Member) -> MemberQuerySet:
    """Everybody in her chronicle, by name. The caller decides which of them she may be told of."""
    present = Member.objects.present().filter(chronicle_id=member.chronicle_id)
    return present.select_related("user").order_by("user__handle")


def staff_by_role(member: Member) -> MemberQuerySet:
    """With those who have switched to playing, since they can switch back."""
    return fellows_of(member).filter(role__in=STAFF)
