"""Writing rows by the thousand, while everybody else waits for the lock."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial
from itertools import chain, groupby, islice
from typing import Any

from django.db import connections
from django.db.models import AutoField, JSONField, Model

# Rows to a statement. Where a table has a trigger, SQLite journals each statement to a file.
BATCH_SIZE = 500


def _converter(field: Any) -> Callable[[Any], Any]:
    """Most values of a column repeat, so each is converted for the database only once."""
    convert = partial(field.get_db_prep_save, connection=connections["default"])
    if not isinstance(field, JSONField):
        return lru_cache(256)(convert)
    last: list[Any] = []

    def convert_json(value: Any) -> Any:
        if not last or last[0] != value:
            last[:] = value, convert(value)
        return last[1]

    return convert_json


def insert(model: type[Model], rows: Iterable[Mapping[str, Any]]) -> None:
    """A row holds values by attribute. A missing one gets its default, and a stray one is ignored.

    The rows share each default, so they must bring their own UUIDs. No signal is sent, and no
    live panel is told.
    """
    connection = connections["default"]
    fields = [x for x in model._meta.concrete_fields if not isinstance(x, AutoField)]
    columns = [(x.attname, x.get_default(), _converter(x)) for x in fields]
    names = ", ".join(connection.ops.quote_name(x.column) for x in fields)
    head, one = f"INSERT INTO {model._meta.db_table} ({names})", ", ".join(["%s"] * len(fields))

    def values(batch: list[Mapping[str, Any]]) -> list[Any]:
        by_column = (
            map(convert, [row.get(name, default) for row in batch])
            for name, default, convert in columns
        )
        return [*chain(*zip(*by_column, strict=True))]

    waiting = iter(rows)
    with connection.cursor() as cursor:
        for size, batches in groupby(iter(lambda: [*islice(waiting, BATCH_SIZE)], []), len):
            sql = f"{head} VALUES {', '.join([f'({one})'] * size)}"
            cursor.executemany(sql, map(values, batches))  # type: ignore[arg-type]
