"""Backups that happen by themselves. Each is checked, copied to the second folder, and thinned."""

import logging
import shutil
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.db import DatabaseError
from django.http import Http404
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from chronicles.core.errors import Conflict
from chronicles.models import User
from chronicles.services.accounts import require_operator
from conflicts.models import Deed
from exchange.services import backup, kept_backups
from exchange.services.kept_backups import Backup, Occasion
from exchange.services.postgresql import NoScratchDatabase
from exchange.services.replacing import replacing, scratch_folder
from hosting import options, status, stored
from hosting.operators import confirm_operator
from hosting.status import Status

logger = logging.getLogger("seneschal.backups")
SECOND_FOLDER = "SENESCHAL_BACKUP_FOLDER"
DAY = timedelta(days=1)
RETRY_AFTER = timedelta(minutes=10)
FAULTS = (CommandError, OSError, DatabaseError)


def back_up_if_due() -> None:
    if settings.DEMO or not User.objects.exists():
        return
    with status.changing() as state:
        is_start = state.looked_in_run != settings.RUN
        state.looked_in_run = settings.RUN
        has_just_tried = state.tried_at and abs(timezone.now() - state.tried_at) < RETRY_AFTER
        if state.failure and has_just_tried and not is_start:
            return
        if occasion := _due(state, is_start):
            _make(state, occasion)
        _copy(state)  # every time, so a stick gets its copy soon after it is plugged in


def _due(state: Status, is_start: bool) -> Occasion | None:
    last = kept_backups.newest()
    if is_start:
        return Occasion.START
    if not last or state.failure:
        return Occasion.DAILY
    if Deed.objects.nights_ends().filter(created_at__gt=last.made_at).exists():
        return Occasion.NIGHTS_END
    return Occasion.DAILY if timezone.now() - last.made_at >= DAY else None


def _make(state: Status, occasion: Occasion) -> None:
    state.tried_at = timezone.now()
    last = kept_backups.newest()
    may_skip = last and occasion == Occasion.START and not state.failure
    try:
        path = kept_backups.new_path(occasion)
        if backup.back_up(path, unless_same_as=last.path if last and may_skip else None):
            _check_new(state, path)
            kept_backups.thin(path.parent)  # only now that a newer one is known to be sound
    except FAULTS as error:
        state.failure = status.reason(error)
        logger.error("A backup failed: %s", state.failure)
    else:
        state.failure = ""


def _check_new(state: Status, path: Path) -> None:
    try:
        _check(state, path)
    except NoScratchDatabase as error:
        state.check_failure = status.reason(error)
    except FAULTS:
        path.unlink()  # or it would pass for the last good one
        raise


def _check(state: Status, path: Path) -> None:
    backup.rehearse(path)
    state.checked_at = timezone.now()
    state.checked_name = path.name
    state.check_failure = ""


def second_folder() -> str:
    return options.current().get(SECOND_FOLDER, "")


def _copy(state: Status) -> None:
    last = kept_backups.newest()
    if not (chosen := second_folder()):
        state.copy_failure = ""
        return
    # Of this installation's own, so that two which share a drive thin only their own copies.
    mark = salted_hmac("second-folder", str(settings.HOME), algorithm="sha256").hexdigest()[:6]
    target = Path(chosen) / f"seneschal-backups-{mark}"
    if not last or (state.copied_at and state.copied_at > last.made_at):
        return
    try:
        target.mkdir(mode=0o700, exist_ok=True)
        for found in kept_backups.listed():
            if found.occasion and not (target / found.path.name).exists():
                with replacing(target / found.path.name) as draft:
                    shutil.copyfile(found.path, draft)
        kept_backups.thin(target)
    except OSError as error:
        state.copy_failure = status.reason(error)
    else:
        state.copied_at = timezone.now()
        state.copy_failure = ""


def back_up_now(operator: User) -> None:
    require_operator(operator)
    with status.changing() as state:
        _make(state, Occasion.ASKED)
        _copy(state)
    if state.failure:
        raise Conflict(state.failure)


def named(operator: User, name: str) -> Backup:
    require_operator(operator)
    for found in kept_backups.listed():
        if found.path.name == name:
            return found
    raise Http404


def check(operator: User, name: str) -> None:
    path = named(operator, name).path
    with status.changing() as state:
        try:
            _check(state, path)
        except FAULTS as error:
            raise Conflict(status.reason(error)) from error


def download(operator: User, name: str, password: str) -> bytes:
    confirm_operator(operator, password)
    return named(operator, name).path.read_bytes()


def set_second_folder(operator: User, folder: str, password: str) -> None:
    confirm_operator(operator, password)  # whoever can read that folder has every secret
    if SECOND_FOLDER in settings.GIVEN:
        raise Conflict(_("An environment variable sets this, so it cannot be changed here."))
    if folder:
        _check_folder(Path(folder))
    with status.changing() as state:
        stored.write(settings.HOME, {SECOND_FOLDER: folder})
        state.copied_at = None
        _copy(state)


def _check_folder(folder: Path) -> None:
    try:
        if not (folder.is_absolute() and folder.is_dir()):
            fault = _("There is no such folder on the computer that runs Seneschal.")
            raise ValidationError({"folder": fault})
        if folder.resolve().is_relative_to(settings.HOME):
            raise ValidationError({"folder": _("Choose a folder outside Seneschal’s own.")})
        with scratch_folder(folder):
            pass
    except OSError as error:
        fault = _("Seneschal cannot write there (%s).") % error.strerror
        raise ValidationError({"folder": fault}) from None
