"""How the site is, and what to do about it."""

from dataclasses import dataclass
from datetime import timedelta
from shutil import disk_usage

from django.conf import settings
from django.db import connection
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

from chronicles.models import Message, User
from chronicles.services.accounts import require_operator
from exchange.services import kept_backups
from hosting import backups, status

LITTLE_ROOM = 500 * 1024 * 1024
ROOM_IN_BACKUPS = 20  # a backup is packed to a fraction, and making one unpacks it twice
OVERDUE = timedelta(days=2)
LONG_WAIT = timedelta(minutes=10)


@dataclass(frozen=True)
class Finding:
    title: str
    fact: str
    advice: str = ""
    is_sound: bool = True


def findings(operator: User) -> list[Finding]:
    require_operator(operator)
    return [_version(), _disk(), _backup(), _check(), _second_copy(), _mail()]


def backup_trouble(user: User) -> str:
    """For her Home."""
    if not user.runs_site:
        return ""
    state = status.read()
    if state.failure:
        return _("The last backup failed.")
    if state.copy_failure:
        return _("The last backup is not in your second folder yet.")
    return ""


def _version() -> Finding:
    fact = f"Seneschal {settings.VERSION}, {connection.display_name}"
    if settings.LAPTOP_PORT:
        advice = _("To upgrade, download the new version and start that. It finds your data.")
    else:
        advice = _("To upgrade, fetch the new version and run scripts/install-server again.")
    return Finding(_("Version"), fact, advice)


def _disk() -> Finding:
    free = disk_usage(settings.HOME).free
    last = kept_backups.newest()
    fact = _("%(free)s free for %(home)s") % {"free": filesizeformat(free), "home": settings.HOME}
    if free < max(LITTLE_ROOM, last.size * ROOM_IN_BACKUPS if last else 0):
        advice = _("Make room on that disk. Once it is full, nothing can be saved.")
        return Finding(_("Disk space"), fact, advice, is_sound=False)
    return Finding(_("Disk space"), fact)


def _backup() -> Finding:
    title = _("Last backup")
    last = kept_backups.newest()
    fact = _("%s ago") % timesince(last.made_at) if last else _("None yet")
    if failure := status.read().failure:
        advice = _("The last try failed: %s Fix that, and press Back up now.") % failure
        return Finding(title, fact, advice, is_sound=False)
    if not last or timezone.now() - last.made_at > OVERDUE:
        return Finding(title, fact, _("Press Back up now."), is_sound=False)
    return Finding(title, fact)


def _check() -> Finding:
    title = _("Last checked by restoring")
    state = status.read()
    fact = _("%s ago") % timesince(state.checked_at) if state.checked_at else _("Never")
    if state.check_failure or not state.checked_at:
        advice = state.check_failure or _("Each new backup is checked. Press Back up now.")
        return Finding(title, fact, advice, is_sound=False)
    return Finding(title, fact)


def _second_copy() -> Finding:
    title = _("Second copy")
    if not (folder := backups.second_folder()):
        advice = _(
            "If this disk fails, its backups go too. Choose a second folder, or download one."
        )
        return Finding(title, _("No second folder"), advice)
    if failure := status.read().copy_failure:
        advice = _("Plug it in or make room, and the copy follows by itself. (%s)") % failure
        return Finding(title, folder, advice, is_sound=False)
    return Finding(title, folder)


def _mail() -> Finding:
    title = _("Waiting mail")
    mail = Message.objects.filter(channel=Message.Channel.MAIL)
    counts = {"waiting": mail.waiting().count(), "failed": mail.filter(due_at=None).count()}
    if not (settings.SENDS_MAIL or counts["waiting"]):
        return Finding(title, _("Mail is off"), _("Set it up if you want it."))
    fact = _("%(waiting)d waiting, %(failed)d given up") % counts
    if last := mail.failed().order_by("failed_at").last():
        advice = _("%s Test the mail settings. Each chronicle’s admin can send its mail again.")
        return Finding(title, fact, advice % last.failure, is_sound=False)
    if mail.filter(due_at__lt=timezone.now() - LONG_WAIT).exists():
        advice = _("It is not leaving. Test the mail settings.")
        return Finding(title, fact, advice, is_sound=False)
    return Finding(title, fact)
