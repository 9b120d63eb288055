"""Bringing an older export up to date, with the data migrations that do so for a database.

Each runs on the records just loaded. `Records` has filled in any column that the file lacks.
"""

from importlib import import_module

from django.apps import apps

from chronicles.models import Member
from exchange.services.archive.records import Table

# The last version of the export that needs each.
STEPS = [
    (1, "exchange.migrations.0002_unclaimed_players"),
    (1, "exchange.migrations.0003_storytellers_text"),
    (1, "conflicts.migrations.0003_one_death"),
]
DROPPED_COLUMNS = [(1, "chronicles.member", "stamp")]


def drop_old_columns(tables: dict[str, Table], version: int) -> None:
    """Before the records are loaded. A column with no name is not read."""
    for last, label, name in DROPPED_COLUMNS:
        if version <= last and (table := tables.get(label)):
            table.columns = ["" if column == name else column for column in table.columns]


def upgrade(member: Member, version: int) -> None:
    for last, name in STEPS:
        if version <= last:
            (step,) = import_module(name).Migration.operations
            step.code(apps, None, chronicle_id=member.chronicle_id)
