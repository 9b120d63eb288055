from uuid import UUID

from django.shortcuts import get_object_or_404

from chronicles.models import Member, User


def member_or_404(user: User, chronicle_id: UUID) -> Member:
    present = Member.objects.present().select_related("chronicle")
    member = get_object_or_404(present, user=user, chronicle=chronicle_id)
    member.user = user
    return member
