"""Writing rows by the thousand while every other writer waits: an import's, or a notice's.

With `bulk_create`, an import of 1,000 characters takes a third longer, all of it under the lock, so
taps wait that much more (`scripts/bench files`). Use `bulk_create` for everything else.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from django.db import connections
from django.db.models import JSONField, Model

BATCH_SIZE = 500  # rows to a statement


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

    The rows share each default, so they must bring their own UUIDs. No signal is sent.
    """
    connection = connections["default"]
    fields = model._meta.concrete_fields
    columns = [(x.attname, x.get_default(), _converter(x)) for x in fields]
    names = ", ".join(connection.ops.quote_name(str(x.column)) for x in fields)
    one_row = f"({', '.join(['%s'] * len(fields))})"
    waiting = iter(rows)
    with connection.cursor() as cursor:
        while batch := list(islice(waiting, BATCH_SIZE)):
            slots = ", ".join([one_row] * len(batch))
            values = [
                convert(row.get(name, default))
                for row in batch
                for name, default, convert in columns
            ]
            cursor.execute(f"INSERT INTO {model._meta.db_table} ({names}) VALUES {slots}", values)
