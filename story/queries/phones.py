"""The phones that may hold records which the server has yet to hear of."""

from datetime import timedelta

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from chronicles.models import Member, Permission
from conflicts.models import Deed
from story.models import Phone
from story.queries.pack import KEPT

SILENCE = timedelta(minutes=10)  # a phone with signal reports more often than this


def _of_this_night(member: Member) -> QuerySet[Phone]:
    """Those that took a pack to run it with, and any other that holds records."""
    lately = timezone.now() - KEPT
    ends = Deed.objects.filter(chronicle=member.chronicle_id).nights_ends()
    last_end = ends.values_list("created_at", flat=True).first()
    members = member.chronicle.members
    helpers = members.who_may(Permission.WORK_DOOR) | members.who_may(Permission.OPEN_SCENES)
    packed = Q(member__in=helpers, took_pack_at__gte=max(lately, last_end or lately))
    holding = Q(waiting__gt=0, reported_at__gte=lately)
    found = Phone.objects.filter(packed | holding, member__chronicle=member.chronicle_id)
    return found.select_related("member__user").order_by("member__user__handle", "created_at")


def _has_reported() -> Q:
    since_its_pack = Q(reported_at__isnull=False, reported_at__gte=F("took_pack_at"))
    return since_its_pack & Q(waiting=0, reported_at__gte=timezone.now() - SILENCE)


def unreported(member: Member) -> QuerySet[Phone]:
    return _of_this_night(member).exclude(pk__in=reported(member).values("pk"))


def reported(member: Member) -> QuerySet[Phone]:
    """A few minutes ago at most. One of these may still have lost its signal since."""
    return _of_this_night(member).filter(_has_reported())
