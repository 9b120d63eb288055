"""Restoring over a site that has data.

A page only sets the backup aside and asks for a restart. `serve` restores it as it starts, when no
worker has the database open, so nobody's change is lost between the old data and the new.
"""

import logging
import shutil
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from django.utils.translation import gettext as _

from chronicles.core import delivery
from chronicles.models import User
from chronicles.services.accounts import check_first_account_key
from exchange.services import backup, kept_backups, postgresql
from exchange.services.kept_backups import Occasion
from exchange.services.replacing import replacing
from hosting import backups, restarts, status
from hosting.operators import confirm_operator

logger = logging.getLogger("seneschal.backups")


def waiting_file() -> Path:
    home: Path = settings.HOME
    return home / "to-restore.zip"


def restore_listed(operator: User, name: str, password: str) -> None:
    confirm_operator(operator, password)
    with backups.named(operator, name).path.open("rb") as file:
        _set_aside(file)


def restore_upload(operator: User, file: IO[bytes], password: str) -> None:
    confirm_operator(operator, password)
    _set_aside(file)


def restore_first(key: str, file: IO[bytes]) -> None:
    check_first_account_key(key)
    _set_aside(file)


def _set_aside(file: IO[bytes]) -> None:
    try:
        with replacing(waiting_file()) as draft:
            with draft.open("wb") as copy:
                shutil.copyfileobj(file, copy)
            backup.check_whole(draft, _("That file"))
        restarts.ask()
    except backups.FAULTS as error:
        waiting_file().unlink(missing_ok=True)
        raise ValidationError(status.reason(error)) from error


def replace_data(path: Path) -> Path | None:
    """Returns the backup of what was there. If this fails, that is put back."""
    backup.check_file(path)
    if connection.vendor == "postgresql" and postgresql.has_other_clients():
        raise backup.BackupError(_("Another server is using the database. Stop it first."))
    kept = None
    if MigrationRecorder(connection).applied_migrations():
        kept = kept_backups.new_path(Occasion.RESTORE)
        backup.back_up(kept)
    backup.restore(path, replace=True)
    try:
        call_command("migrate", interactive=False, verbosity=0)
    except Exception:
        if kept:
            backup.restore(kept, replace=True)
        raise
    return kept


def restore_waiting() -> None:
    """However it ends, the server goes on to start, and the Backups page says how it went."""
    try:
        replace_data(waiting_file())
        delivery.give_up_after_restore()
    except Exception as error:  # an old or strange backup can fail a migration in any way
        give_up(error)
    else:
        _finish("")


def give_up(error: Exception) -> None:
    logger.error("The backup was not restored: %s", error)
    _finish(status.reason(error))


def _finish(failure: str) -> None:
    waiting_file().unlink(missing_ok=True)
    with status.changing() as state:
        state.restored_at = timezone.now()
        state.restore_failure = failure
