"""Many small counts in one query.

Django takes far longer to build a query than the database takes to answer it, and most parts of a
page have nothing to show. So a page first counts what each part might show, and builds the real
query, with its rules of who sees what, only where there may be something.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from django.db import connections
from django.db.models import Model

Sql = tuple[str, list[Any]]


def _joined(parts: Iterable[Sql], between: str) -> Sql:
    texts, params = zip(*parts, strict=True)
    return between.join(texts), [*chain(*params)]


class Rows:
    """Each keyword is a field, and its value, a list of values, or the `Rows` that it links to."""

    def __init__(self, model: type[Model], /, **where: Any) -> None:
        self.model, self.where = model, where

    def _conditions(self, alias: str, connection: Any) -> Iterator[Sql]:
        for name, wanted in self.where.items():
            field: Any = self.model._meta.get_field(name)
            column = f"{alias}.{connection.ops.quote_name(field.column)}"
            if isinstance(wanted, Rows):
                text, params = wanted.select(connection, linked := f"{alias}_")
                yield f"EXISTS ({text} AND {linked}.id = {column})", params
            elif wanted is None:
                yield f"{column} IS NULL", []
            else:
                values = wanted if isinstance(wanted, list) else [wanted]
                params = [field.get_db_prep_value(x, connection) for x in values]
                yield f"{column} IN ({', '.join(['%s'] * len(values)) or 'NULL'})", params

    def select(self, connection: Any, alias: str = "t") -> Sql:
        text, params = _joined(self._conditions(alias, connection), " AND ")
        return f"SELECT 1 FROM {self.model._meta.db_table} {alias} WHERE {text}", params


def count(most: int = 1, /, **asked: Rows) -> dict[str, int]:
    """Each stops at `most`."""
    connection = connections["default"]
    selects = (rows.select(connection) for rows in asked.values())
    capped = ((f"(SELECT COUNT(*) FROM ({x} LIMIT {most:d}) some_rows)", y) for x, y in selects)
    text, params = _joined(capped, ", ")
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {text}", params)
        return dict(zip(asked, cursor.fetchone(), strict=True))
