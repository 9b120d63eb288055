"""Bringing an older export up to date, with the data migrations that do so for a database.

Each runs on the records just loaded. `Records` has filled in any column that the file lacks.
"""

from django.apps import apps
from django.utils.module_loading import import_string

from chronicles.models import Member
from exchange.services.archive.records import Table

# The last version of the export that needs it, and a function with a data migration's arguments.
STEPS = [
    (1, "larp.migrations.0002_unclaimed_players.give_named_players_a_member"),
    (1, "larp.migrations.0003_storytellers_text.hide_storytellers_text"),
    (1, "conflicts.migrations.0003_one_death.apply_deaths"),
    (2, "characters.migrations.0006_story_from_details.move_story_to_fields"),
    (2, "larp.migrations.0005_addresses_from_notes.move_addresses_off_sheets"),
]
# For every version, since no export holds the inboxes.
FILL_INBOXES = "story.migrations.0009_fill_inboxes.fill_inboxes"
DROPPED_COLUMNS = [(1, "chronicles.member", "stamp")]


def drop_old_columns(tables: dict[str, Table], version: int) -> None:
    """Before the records are loaded. A column with no name is not read."""
    for last, label, name in DROPPED_COLUMNS:
        if version <= last and (table := tables.get(label)):
            table.columns = ["" if column == name else column for column in table.columns]


def upgrade(member: Member, version: int) -> None:
    for last, name in STEPS:
        if version <= last:
            import_string(name)(apps, None, chronicle_id=member.chronicle_id)
    import_string(FILL_INBOXES)(apps, None, chronicle_id=member.chronicle_id)
