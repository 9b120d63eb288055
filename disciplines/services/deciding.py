"""What drinks, requests and downtime actions share: one member logs, and another decides."""

from django.utils import timezone
from django.utils.translation import gettext as _

from chronicles.core.errors import Conflict
from chronicles.core.services import Overruling
from chronicles.models import Member
from disciplines.models import DowntimeAction, Drink, Request
from disciplines.services import notifications

Decidable = Drink | Request | DowntimeAction


def already_decided(record: Decidable) -> Conflict:
    facts = {"who": record.decided_by, "status": record.get_status_display().lower()}
    return Conflict(_("Already decided by %(who)s: %(status)s.") % facts)


def check_undecided(record: Decidable) -> None:
    if record.status != "pending":
        raise already_decided(record)


def decide(member: Member, record: Decidable, status: str) -> None:
    record.status = status
    record.decided_by = member
    record.decided_at = timezone.now()
    record.save()
    notifications.decided(member, record)


def note_overruling(record: Decidable, overruling: Overruling) -> None:
    """Adds to what was overruled earlier, so that the audit lists all of it."""
    record.overruled = list(dict.fromkeys([*record.overruled, *overruling.codes]))
    reasons = dict.fromkeys(filter(None, (record.override, overruling.reason)))
    record.override = " · ".join(reasons)
