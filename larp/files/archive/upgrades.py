"""Bringing an older export up to date, with the data migrations that do so for a database.

Each runs on the records just loaded. `Records` has filled in any column that the file lacks.
"""

from importlib import import_module

from django.apps import apps

from chronicles.models import Member

# The last version of the export that needs each.
STEPS = [
    (1, "larp.migrations.0002_unclaimed_players"),
    (1, "larp.migrations.0003_storytellers_text"),
    (1, "conflicts.migrations.0003_one_death"),
]


def upgrade(member: Member, version: int) -> None:
    for last, name in STEPS:
        if version <= last:
            (step,) = import_module(name).Migration.operations
            step.code(apps, None, chronicle_id=member.chronicle_id)
