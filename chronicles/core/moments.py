"""When a thing happened, for the services that can be told of it afterwards."""

from datetime import datetime, timedelta

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from chronicles.models import Member

CLOCK_DRIFT = timedelta(minutes=5)  # between the caller's clock and the server's
A_WEEK = timedelta(days=7)


def moment(at: datetime | None) -> datetime:
    now = timezone.now()
    if at and at > now + CLOCK_DRIFT:
        raise ValidationError({"at": _("That has not happened yet. Give an earlier time.")})
    return min(at or now, now)


def earlier(member: Member, at: datetime | None) -> datetime | None:
    """The time that she gives, if she may. None stands for now."""
    if not at or moment(at) != at or at == timezone.now():
        return None
    if at < timezone.now() - A_WEEK and not member.is_storyteller:
        raise PermissionDenied(_("Only a storyteller records what happened over a week ago."))
    return at
