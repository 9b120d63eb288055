from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from chronicles.models import Member, User
from chronicles.queries.prepared import one_or_404, prepared


@prepared("chronicle")
def _membership(user: UUID, chronicle: UUID) -> QuerySet[Member]:
    found = Member.objects.filter(user=user, chronicle=chronicle, left_at=None)
    past_guest = Member.objects.past_guests().filter(pk=OuterRef("pk"))
    return found.annotate(is_past_guest=Exists(past_guest))  # type: ignore[no-redef]


def member_or_404(user: User, chronicle_id: UUID) -> Member:
    member = one_or_404(_membership(user.pk, chronicle_id))
    member.user = user
    return member
