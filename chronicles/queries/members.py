from uuid import UUID

from django.db.models import QuerySet

from chronicles.models import Member, User
from chronicles.queries.prepared import one_or_404, prepared


@prepared("chronicle")
def _membership(user: UUID, chronicle: UUID) -> QuerySet[Member]:
    return Member.objects.filter(user=user, chronicle=chronicle, left_at=None)


def member_or_404(user: User, chronicle_id: UUID) -> Member:
    member = one_or_404(_membership(user.pk, chronicle_id))
    member.user = user
    return member
