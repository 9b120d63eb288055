"""The database itself refuses to change or remove a journal entry."""

from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections

TABLE = "characters_entry"
NO = "'The journal is append-only.'"
TRIGGERS = {
    "sqlite": [
        *(
            f"CREATE TRIGGER IF NOT EXISTS journal_no_{verb} BEFORE {verb} ON {TABLE} "
            f"BEGIN SELECT RAISE(ABORT, {NO}); END"
            for verb in ("update", "delete")
        ),
        # INSERT OR REPLACE removes the rows in its way without firing a delete trigger.
        f"CREATE TRIGGER IF NOT EXISTS journal_no_replace BEFORE INSERT ON {TABLE} "
        f"WHEN EXISTS (SELECT 1 FROM {TABLE} WHERE id = NEW.id OR reverses_id = NEW.reverses_id "
        "OR (character_id = NEW.character_id AND number = NEW.number)) "
        f"BEGIN SELECT RAISE(ABORT, {NO}); END",
    ],
    "postgresql": [
        "CREATE OR REPLACE FUNCTION journal_refuse() RETURNS trigger LANGUAGE plpgsql AS $$ "
        f"BEGIN RAISE integrity_constraint_violation USING MESSAGE = {NO}; END $$",
        f"CREATE OR REPLACE TRIGGER journal_no_change BEFORE UPDATE OR DELETE OR TRUNCATE "
        f"ON {TABLE} FOR EACH STATEMENT EXECUTE FUNCTION journal_refuse()",
    ],
}


def install(using: str = DEFAULT_DB_ALIAS, **signal: Any) -> None:
    connection = connections[using]
    if TABLE in connection.introspection.table_names():
        with connection.cursor() as cursor:
            for statement in TRIGGERS[connection.vendor]:
                cursor.execute(statement)
