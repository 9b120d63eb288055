from uuid import UUID

from django.shortcuts import get_object_or_404

from chronicles.models import Member, User


def member_or_404(user: User, chronicle_id: UUID) -> Member:
    present = user.memberships.filter(left_at=None).select_related("chronicle")
    return get_object_or_404(present, chronicle=chronicle_id)
