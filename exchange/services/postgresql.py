"""Dumping and restoring PostgreSQL, whichever versions its programs and the two servers have.

A dump is plain SQL, since only a pg_restore as new as its pg_dump reads the other formats.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

from django.core.management import CommandError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils.translation import gettext as _

PORTABLE = ("--clean", "--if-exists", "--no-owner", "--no-acl")
SETTING = re.compile(rb"SET (\w+) = [^\t]*;\s*")
RESTRICTION = re.compile(rb"\\(un)?restrict \w+\s*")  # which an older psql does not know


def dump(script: Path) -> None:
    _run("pg_dump", _database(), *PORTABLE, "--format=plain", f"--file={script}")


def as_script(archive: Path) -> Path:
    """For a backup of version 1, which holds pg_dump's own format."""
    script = archive.with_suffix(".sql")
    _run("pg_restore", *PORTABLE, f"--file={script}", str(archive))
    return script


def restore(script: Path) -> None:
    """In one transaction, so that a failure leaves the database as it was."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT lower(name) FROM pg_settings")
        settings = {name.encode() for (name,) in cursor.fetchall()}
    # They are empty, but a later release's tables would keep the dump's from being replaced.
    ours = connection.introspection.django_table_names(only_existing=True)
    fitted = script.with_suffix(".fitted")
    with script.open("rb") as lines, fitted.open("wb") as out:
        for table in (*ours, MigrationRecorder.Migration._meta.db_table):
            out.write(
                f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)} CASCADE;\n".encode()
            )
        for line in lines:
            # A newer pg_dump sets what its own server has, such as 17's transaction_timeout.
            unknown = (found := SETTING.fullmatch(line)) and found[1] not in settings
            if not (unknown or RESTRICTION.fullmatch(line)):
                out.write(line)
    options = ("--no-psqlrc", "--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1")
    _run("psql", _database(), *options, f"--file={fitted}")


def _connection() -> dict[str, str]:
    """Exactly where the site itself connects. Django's arguments for psql leave options out."""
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
