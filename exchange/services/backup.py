"""The whole installation in one zip: a manifest, the database and the secret key."""

import hashlib
import json
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from django.utils.translation import gettext as _

from chronicles.models import Chronicle, User
from exchange.services import kept_backups, postgresql
from exchange.services.replacing import replacing, scratch_folder

FORMAT = "seneschal-backup"
VERSION = 2
MANIFEST = "manifest.json"
DATABASE = "database"
KEY = "secret-key"
LARGEST_NOTE = 1024 * 1024  # bytes of the manifest or the key, which are read into memory
SQLITE_HEADER = 100  # bytes, with counters that change though no row does
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    RuntimeError,
    UnicodeError,
    sqlite3.DatabaseError,
)


class BackupError(CommandError):
    pass


@contextmanager
def _disk_errors(outcome: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        advice = _("Check that the disk has room and can be written to, and the file is not open.")
        raise BackupError(f"{outcome} ({error}). {advice}") from error


def back_up(path: Path, unless_same_as: Path | None = None) -> bool:
    """Consistent while the server writes. The file appears whole, or not at all.

    Returns False, and makes none, if that earlier backup holds the very same data.
    """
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
        manifest["digest"] = _digest(copy)
        if unless_same_as and (_manifest(unless_same_as) or {}).get("digest") == manifest["digest"]:
            return False
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(MANIFEST, json.dumps(manifest))
            archive.write(copy, DATABASE)
            if (settings.HOME / KEY).exists():
                archive.write(settings.HOME / KEY, KEY)
        packed.seek(0)
        with replacing(path) as draft, draft.open("wb") as target:
            shutil.copyfileobj(packed, target)
    return True


def _digest(copy: Path) -> str:
    if connection.vendor != "sqlite":
        return postgresql.digest(copy)
    with copy.open("rb") as file:
        file.seek(SQLITE_HEADER)
        return hashlib.file_digest(file, "sha256").hexdigest()


def back_up_before_migrating(plan: list[Any], **signal: Any) -> None:
    if plan and MigrationRecorder(connection).applied_migrations():
        back_up(kept_backups.new_path(kept_backups.Occasion.MIGRATION))


def restore(path: Path, replace: bool = False) -> None:
    """Leaves the database as the backup's release had it; the caller migrates."""
    version = check_file(path)["version"]
    tables = connection.introspection.table_names()
    filled = (x._meta.db_table in tables and x._base_manager.exists() for x in (User, Chronicle))
    if not replace and any(filled):
        message = _("This installation is not empty. Add --replace, which keeps a backup of it.")
        raise BackupError(message)
    with _disk_errors(_("Nothing was restored")), _unpacked(path, version) as (copy, key):
        if connection.vendor == "sqlite":
            _check_sqlite(copy)
            connection.close()
            _copy_sqlite(copy, connection.settings_dict["NAME"])
        else:
            postgresql.restore(copy)
        if key:
            with replacing(settings.HOME / KEY) as draft:  # a FAT stick refuses chmod
                draft.write_text(key)


def check_whole(path: Path, called: str = "") -> None:
    """Unpacks it too, which finds damage anywhere in the file."""
    version = check_file(path, called)["version"]
    with _disk_errors(_("The backup was not checked")), _unpacked(path, version):
        pass


def rehearse(path: Path) -> None:
    """Restores it into a database of its own, reads that, and throws it away."""
    version = check_file(path)["version"]
    with _disk_errors(_("The backup was not checked")), _unpacked(path, version) as (copy, _key):
        if connection.vendor == "sqlite":
            _copy_sqlite(copy, restored := copy.with_name("restored"))
            _check_sqlite(restored)
        else:
            postgresql.rehearse(copy)


@contextmanager
def _unpacked(path: Path, version: int) -> Iterator[tuple[Path, str]]:
    """The database and the key."""
    with scratch_folder(settings.HOME) as folder:
        try:
            with zipfile.ZipFile(path) as archive:
                database = _entry(archive, DATABASE)
                if archive.getinfo(database).file_size > shutil.disk_usage(folder).free:
                    raise BackupError(_("The disk has no room to unpack this backup."))
                copy = Path(archive.extract(database, folder))
                has_key = _entry(archive, KEY) in archive.namelist()
                key = _note(archive, KEY).decode().strip() if has_key else ""
            is_archive = connection.vendor == "postgresql" and version == 1
            yield postgresql.as_script(copy) if is_archive else copy, key
        except sqlite3.OperationalError:
            raise  # the disk's fault, and not the file's
        except DAMAGE as error:
            raise BackupError(_("This backup is damaged: %s") % error) from None


def _check_sqlite(copy: Path) -> None:
    with closing(sqlite3.connect(copy)) as database:
        (verdict,) = database.execute("PRAGMA integrity_check(1)").fetchone()
        tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict)
    if MigrationRecorder.Migration._meta.db_table not in tables:
        raise sqlite3.DatabaseError(_("it holds no site"))


def _entry(archive: zipfile.ZipFile, name: str) -> str:
    """Safari unpacks what it downloads, and packing that again puts it all in a folder."""
    paths = map(PurePosixPath, archive.namelist())
    manifest = next((x for x in paths if x.name == MANIFEST), PurePosixPath(MANIFEST))
    return str(manifest.with_name(name))


def _note(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(_entry(archive, name)) as file:
        return file.read(LARGEST_NOTE)


def _manifest(path: Path) -> dict[str, Any] | None:
    try:
        with zipfile.ZipFile(path) as archive:
            found = json.loads(_note(archive, MANIFEST))
    except (*DAMAGE, ValueError):
        return None
    match found:
        case {"version": int(), "database": str(), "migrations": list(applied)} if all(
            isinstance(x, list) and all(isinstance(part, str) for part in x) for x in applied
        ):
            return dict(found) if found.get("format") == FORMAT else None
    return None


def check_file(path: Path, called: str = "") -> dict[str, Any]:
    """Returns its manifest, if this installation could restore it."""
    if not (manifest := _manifest(path)):
        raise BackupError(_("%s is not a Seneschal backup, or it is cut short.") % (called or path))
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
