"""A member's private address for the calendar of games."""

from django.shortcuts import get_object_or_404

from chronicles.core.services import service
from chronicles.models import Member, Role
from story.models import CalendarFeed


@service(Role.PLAYER)
def open_feed(member: Member) -> CalendarFeed:
    return CalendarFeed.objects.get_or_create(member=member)[0]


@service(Role.PLAYER)
def revoke_feed(member: Member) -> None:
    CalendarFeed.objects.filter(member=member).delete()


def reader_of(key: str) -> Member:
    """It stops when she leaves, or her visit is over."""
    feeds = CalendarFeed.objects.filter(member__in=Member.objects.present())
    feeds = feeds.exclude(member__in=Member.objects.past_guests())
    return get_object_or_404(feeds.select_related("member__chronicle"), key=key).member
