"""The whole installation in one zip: a manifest, the database and the secret key."""

import json
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from django.utils.translation import gettext as _

from chronicles.models import Chronicle, User
from exchange.services import postgresql
from exchange.services.replacing import replacing, scratch_folder

FORMAT = "seneschal-backup"
VERSION = 2
MANIFEST = "manifest.json"
DATABASE = "database"
KEY = "secret-key"


class BackupError(CommandError):
    pass


@contextmanager
def _disk_errors(outcome: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        advice = _("Check that the disk has room and can be written to, and the file is not open.")
        raise BackupError(f"{outcome} ({error}). {advice}") from error


def back_up(path: Path) -> None:
    """Consistent while the server writes. The file appears whole, or not at all."""
    applied = sorted(MigrationRecorder(connection).applied_migrations())
    if not applied:
        raise BackupError(_("There is nothing to back up yet in %s.") % settings.HOME)
    if path.exists() and not (path.is_file() and (not path.stat().st_size or _manifest(path))):
        raise BackupError(_("%s is not an earlier backup, so it is left alone.") % path)
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "made_at": timezone.now().isoformat(),
        "database": connection.vendor,
        "migrations": applied,
    }
    if not path.parent.is_dir():
        raise BackupError(_("There is no folder %s.") % path.parent)
    # Even if this is killed, no copy of the database is left outside the data folder.
    with (
        _disk_errors(_("No backup was made")),
        scratch_folder(settings.HOME) as folder,
        tempfile.TemporaryFile(dir=path.parent) as packed,
    ):
        copy = folder / DATABASE
        if connection.vendor == "sqlite":
            _copy_sqlite(connection.settings_dict["NAME"], copy)
        else:
            postgresql.dump(copy)
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(MANIFEST, json.dumps(manifest))
            archive.write(copy, DATABASE)
            if (settings.HOME / KEY).exists():
                archive.write(settings.HOME / KEY, KEY)
        packed.seek(0)
        with replacing(path) as draft, draft.open("wb") as target:
            shutil.copyfileobj(packed, target)


def back_up_before_migrating(plan: list[Any], **signal: Any) -> None:
    if (
        plan
        and connection.vendor == "sqlite"
        and MigrationRecorder(connection).applied_migrations()
    ):
        folder = settings.HOME / "backups"
        folder.mkdir(exist_ok=True)
        back_up(folder / f"before-migration-{timezone.now():%Y%m%d-%H%M%S-%f}.zip")


def restore(path: Path) -> None:
    """Leaves the database as the backup's release had it; the caller migrates."""
    version = _checked(path)["version"]
    tables = connection.introspection.table_names()
    if any(x._meta.db_table in tables and x._base_manager.exists() for x in (User, Chronicle)):
        message = _("This installation is not empty. Restore into a new data folder or database.")
        raise BackupError(message)
    with _disk_errors(_("Nothing was restored")), scratch_folder(settings.HOME) as folder:
        try:
            with zipfile.ZipFile(path) as archive:
                copy = Path(archive.extract(DATABASE, folder))
                key = archive.read(KEY) if KEY in archive.namelist() else None
            if connection.vendor == "sqlite":
                connection.close()
                _copy_sqlite(copy, connection.settings_dict["NAME"])
            else:
                postgresql.restore(postgresql.as_script(copy) if version == 1 else copy)
        except sqlite3.OperationalError:
            raise  # the disk's fault, and not the file's
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, sqlite3.DatabaseError) as error:
            raise BackupError(_("This backup is damaged: %s") % error) from None
        if key:
            with replacing(settings.HOME / KEY) as draft:  # a FAT stick refuses chmod
                draft.write_bytes(key)


def _manifest(path: Path) -> dict[str, Any] | None:
    try:
        with zipfile.ZipFile(path) as archive:
            found = json.loads(archive.read(MANIFEST))
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError):
        return None
    return found if isinstance(found, dict) and found.get("format") == FORMAT else None


def _checked(path: Path) -> dict[str, Any]:
    if not (manifest := _manifest(path)):
        raise BackupError(_("%s is not a Seneschal backup, or it is cut short.") % path)
    loader = MigrationLoader(None)
    known = {*loader.disk_migrations}
    known |= {old for migration in loader.disk_migrations.values() for old in migration.replaces}
    if manifest["version"] > VERSION or any(tuple(x) not in known for x in manifest["migrations"]):
        raise BackupError(_("A later release of Seneschal made this backup. Upgrade first."))
    if manifest["database"] != connection.vendor:
        message = _(
            "This is a backup of %(theirs)s, and this installation uses %(ours)s. "
            "To change databases, export each chronicle and import it."
        )
        raise BackupError(message % {"theirs": manifest["database"], "ours": connection.vendor})
    return manifest


def _copy_sqlite(source: str | Path, target: str | Path) -> None:
    # Copying the file would miss the rows that are still in its write-ahead log.
    with closing(sqlite3.connect(source, 60)) as live, closing(sqlite3.connect(target, 60)) as copy:
        live.backup(copy)
