"""Loading a whole chronicle on SQLite, where one writer keeps the whole site waiting.

The slow part, reading and checking every record, is done in a copy of the database, whose triggers
list the rows that change. Under the real lock, SQLite then only copies those rows across.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.utils.translation import gettext as _

from characters.models import append_only
from chronicles.core.errors import Conflict
from chronicles.core.services import lock, service
from chronicles.models import Chronicle, Member, Role
from chronicles.models.watched import Change, note_keys
from exchange.queries.archive import Model
from exchange.queries.plan import Plan
from exchange.reading.values import Reading
from exchange.services.archive.load import load_chronicle
from exchange.services.replacing import scratch_folder

CACHE_KIB = 200_000  # while copying, since random ids land all over each index


@dataclass(frozen=True)
class Staged:
    plan: Plan
    last_change: int  # of the chronicle, when the copy was made


def _models() -> list[Model]:
    """A service notes a `Change` of its own."""
    return [x for x in apps.get_models(include_auto_created=True) if x is not Change]


def _names(model: Model) -> tuple[str, str]:
    """Of its table and its key."""
    return model._meta.db_table, str(model._meta.pk.column)


def _copy_with_triggers(path: Path) -> None:
    with (
        closing(sqlite3.connect(connection.settings_dict["NAME"], 60)) as live,
        closing(sqlite3.connect(path)) as copy,
    ):
        copy.execute("PRAGMA synchronous=OFF")
        live.backup(copy)
        script = [
            "PRAGMA journal_mode=MEMORY; BEGIN",
            "CREATE TABLE changed (name, id, is_new, row, PRIMARY KEY (name, id)) WITHOUT ROWID",
            "CREATE INDEX changed_in_order ON changed (name, is_new, row)",
            # The real index is filled by its own triggers, as the rows arrive.
            *(f"DROP TRIGGER IF EXISTS words_{verb}" for verb in ("insert", "update", "delete")),
        ]
        for table, key in map(_names, _models()):
            for verb, row in (("insert", "new"), ("update", "old"), ("delete", "old")):
                place = "NULL" if verb == "delete" else "new.rowid"
                script.append(
                    f"CREATE TRIGGER note_{verb}_{table} AFTER {verb} ON {table} BEGIN "
                    "INSERT INTO changed "
                    f"VALUES ('{table}', {row}.{key}, {verb == 'insert'}, {place}) "
                    "ON CONFLICT DO UPDATE SET row = excluded.row; END"
                )
        copy.executescript(";".join([*script, "COMMIT"]))


@contextmanager
def _using(path: Path) -> Iterator[None]:
    """For this thread alone."""
    live = connections[DEFAULT_DB_ALIAS]
    copy = live.copy()
    copy.settings_dict["NAME"] = path
    copy.settings_dict["OPTIONS"] = {"init_command": "PRAGMA synchronous=OFF"}
    connections[DEFAULT_DB_ALIAS] = copy
    try:
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = live
        copy.close()


@contextmanager
def _attached(path: Path) -> Iterator[None]:
    """The copy has checked every row, and checking them again would more than double the wait."""
    with connection.constraint_checks_disabled(), connection.cursor() as cursor:
        (usual_cache,) = cursor.execute("PRAGMA cache_size").fetchone()
        cursor.execute("ATTACH %s AS staged", [str(path)])
        cursor.execute(f"PRAGMA cache_size=-{CACHE_KIB}")
        cursor.execute("PRAGMA ignore_check_constraints=ON")
        try:
            yield
        finally:
            cursor.execute("PRAGMA ignore_check_constraints=OFF")
            cursor.execute(f"PRAGMA cache_size={usual_cache}")
            cursor.execute("DETACH staged")


@contextmanager
def staging(member: Member, reading: Reading) -> Iterator[Staged | None]:
    """Gives None where there is nothing to gain: PostgreSQL locks only the empty chronicle."""
    if not reading.archive or connection.vendor != "sqlite" or connection.in_atomic_block:
        yield None
        return
    member.require(Role.ADMIN)
    with scratch_folder(settings.HOME) as folder:
        _copy_with_triggers(path := folder / "staged.sqlite3")
        real = member.chronicle
        try:
            with _using(path):
                last_change = Chronicle.objects.get(pk=member.chronicle_id).last_change
                staged = Staged(load_chronicle(member, reading), last_change)
        finally:
            member.chronicle = real
        with _attached(path):
            yield staged


def _statements(model: Model) -> Iterator[str]:
    table, key = _names(model)
    old = f"SELECT id FROM staged.changed WHERE name = '{table}' AND is_new = 0"
    new = f"SELECT row FROM staged.changed WHERE name = '{table}' AND is_new = 1"
    columns = [f'"{field.column}"' for field in model._meta.concrete_fields]
    listed = ", ".join(columns)
    yield (
        f"DELETE FROM main.{table} WHERE {key} IN ({old} "
        f"AND NOT EXISTS (SELECT 1 FROM staged.{table} AS kept WHERE kept.{key} = changed.id))"
    )
    yield (
        f"UPDATE main.{table} AS live SET ({listed}) = (SELECT {listed} FROM staged.{table} "
        f"AS kept WHERE kept.{key} = live.{key}) WHERE {key} IN ({old})"
    )
    if isinstance(model._meta.pk, models.AutoField):  # others have taken those numbers meanwhile
        listed = ", ".join(x for x in columns if x != f'"{key}"')
    yield (
        f"INSERT INTO main.{table} ({listed}) SELECT {listed} FROM staged.{table} "
        f"WHERE rowid IN ({new}) ORDER BY rowid"
    )


@service(Role.ADMIN)
def copy_in(member: Member, staged: Staged) -> Plan:
    if member.chronicle.last_change != staged.last_change:
        raise Conflict(_("Somebody changed this chronicle meanwhile. Import the file again."))
    with connection.cursor() as cursor:
        cursor.execute("SELECT DISTINCT name FROM staged.changed")
        tables = {name for (name,) in cursor.fetchall()}
        # Nothing here can replace an entry, and that guard would add half again to the wait.
        cursor.execute("DROP TRIGGER IF EXISTS main.journal_no_replace")
        for model in _models():
            for statement in _statements(model) if model._meta.db_table in tables else ():
                cursor.execute(statement)
        append_only.install()
    note_keys(member.chronicle_id, [member.chronicle_id])
    member.chronicle = lock(member.chronicle_id)  # with the export's settings
    return staged.plan
