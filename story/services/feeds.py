"""A member's private address for the calendar of games."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from chronicles.core.services import service
from chronicles.models import Member, Role, User
from story.models import CalendarFeed


@service(Role.PLAYER)
def open_feed(member: Member) -> CalendarFeed:
    return CalendarFeed.objects.get_or_create(member=member)[0]


@service(Role.PLAYER)
def revoke_feed(member: Member) -> None:
    CalendarFeed.objects.filter(member=member).delete()


def revoke_all(user: User, **signal: Any) -> str:
    """Returns what to tell her, if she had any."""
    revoked, _by_model = CalendarFeed.objects.filter(member__user=user).delete()
    return _("To be safe, your calendar has stopped. Subscribe to it again.") if revoked else ""


def reader_of(key: str) -> Member:
    """It stops when she leaves, or her visit is over."""
    feeds = CalendarFeed.objects.filter(member__in=Member.objects.present())
    feeds = feeds.exclude(member__in=Member.objects.past_guests())
    return get_object_or_404(feeds.select_related("member__chronicle"), key=key).member
