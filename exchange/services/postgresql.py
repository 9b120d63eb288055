"""Dumping and restoring PostgreSQL, whichever versions its programs and the two servers have.

A dump is plain SQL, since only a pg_restore as new as its pg_dump reads the other formats.
"""

import hashlib
import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.apps import apps
from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.utils.translation import gettext as _

if TYPE_CHECKING:
    from psycopg import Connection

PORTABLE = ("--clean", "--if-exists", "--no-owner", "--no-acl")
SETTING = re.compile(rb"SET (\w+) = [^\t]*;\s*")
RESTRICTION = re.compile(rb"\\(un)?restrict \w+\s*")  # for psql, with a random key
COPY = re.compile(rb"COPY .* FROM stdin;\s*")


class NoScratchDatabase(CommandError):
    pass


def dump(script: Path) -> None:
    _run("pg_dump", _database(), *PORTABLE, "--format=plain", f"--file={script}")


def as_script(archive: Path) -> Path:
    """For a backup of version 1, which holds pg_dump's own format."""
    script = archive.with_suffix(".sql")
    _run("pg_restore", *PORTABLE, f"--file={script}", str(archive))
    return script


def digest(script: Path) -> str:
    """The same for two dumps of the same data."""
    found = hashlib.sha256()
    with script.open("rb") as lines:
        for line in lines:
            if not RESTRICTION.fullmatch(line):
                found.update(line)
    return found.hexdigest()


def restore(script: Path) -> None:
    """In one transaction, so that a failure leaves the database as it was."""
    # A later release's tables would keep the dump's from being replaced, and its next migration
    # from running.
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    ours = [x for x in connection.introspection.table_names() if x.startswith(prefixes)]
    with _connected() as database, database.transaction():
        for table in ours:
            database.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)} CASCADE")
        _play(script, database)


def rehearse(script: Path) -> None:
    from psycopg.errors import InsufficientPrivilege

    name = f"seneschal_check_{hashlib.sha256(str(settings.HOME).encode()).hexdigest()[:12]}"
    with _connected() as site:
        try:
            site.execute(f"DROP DATABASE IF EXISTS {name}")  # which a crash left behind
            site.execute(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING UTF8 LOCALE 'C'")
        except InsufficientPrivilege:
            advice = _("Backups are checked in a database of their own. Give the user CREATEDB.")
            raise NoScratchDatabase(advice) from None
        try:
            with _connected(dbname=name) as scratch, scratch.transaction():
                _play(script, scratch)
        finally:
            site.execute(f"DROP DATABASE {name}")


def has_other_clients() -> bool:
    """Such as another app server. Those that have just hung up get a moment to be gone."""
    connection.close()
    connection.close_pool()  # type: ignore[attr-defined]
    others = (
        "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
        "AND usename = current_user AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
    )
    with _connected() as database:
        for _try in range(20):
            if not database.execute(others).fetchone():
                return False
            time.sleep(0.25)
    return True


@contextmanager
def _connected(**changes: str) -> Iterator["Connection[Any]"]:
    """Outside the site's pool, since a dump changes the settings of its session."""
    import psycopg

    try:
        where = psycopg.conninfo.make_conninfo("", **_connection() | changes)
        with psycopg.connect(where, autocommit=True) as database:
            yield database
    except psycopg.Error as error:
        raise CommandError(str(error)) from error


def _play(script: Path, database: "Connection[Any]") -> None:
    """Not through psql, which would let an uploaded file run programs on this machine."""
    known = {name.encode() for (name,) in database.execute("SELECT lower(name) FROM pg_settings")}
    statements: list[bytes] = []
    with script.open("rb") as lines:
        for line in lines:
            # A newer pg_dump sets what its own server has, such as 17's transaction_timeout.
            unknown = (found := SETTING.fullmatch(line)) and found[1] not in known
            if COPY.fullmatch(line):
                database.execute(b"".join(statements))
                statements = []
                with database.cursor().copy(line) as copy:
                    for row in takewhile(lambda row: row.rstrip(b"\r\n") != b"\\.", lines):
                        copy.write(row)
            elif not (unknown or RESTRICTION.fullmatch(line)):
                statements.append(line)
    database.execute(b"".join(statements))
    database.execute("RESET search_path; SELECT 1 FROM django_migrations")  # or it held no site


def _connection() -> dict[str, str]:
    """Exactly where the site itself connects. Django's own arguments leave options out."""
    from psycopg import pq

    known = {option.keyword.decode() for option in pq.Conninfo.get_defaults()}
    return {k: str(v) for k, v in connection.get_connection_params().items() if k in known}


def _database() -> str:
    """Without the password, since anybody on this machine can read a command line."""
    from psycopg import conninfo

    where = {name: value for name, value in _connection().items() if name != "password"}
    return f"--dbname={conninfo.make_conninfo(**where)}"


def _run(program: str, *arguments: str) -> None:
    if not (path := shutil.which(program)):
        raise CommandError(_("Install PostgreSQL’s client programs: %s is needed.") % program)
    password = _connection().get("password")
    done = subprocess.run(
        [path, "--no-password", *arguments],
        env=os.environ | ({"PGPASSWORD": password} if password else {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise CommandError(done.stderr.strip())
