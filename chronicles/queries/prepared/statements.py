"""Catching the SQL of a queryset on its way to the database."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, NoReturn
from uuid import UUID

from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.dateparse import parse_datetime

from chronicles.queries.prepared import arguments, rows

NOW = -1


class NotPreparable(Exception):
    """The function does something that its SQL would not repeat."""


def _as_text(value: Any) -> str:
    if isinstance(value, datetime):
        return str(timezone.make_naive(value, UTC))
    return value.hex if isinstance(value, UUID) else str(value)


def _adapted(values: list[Any]) -> list[Any]:
    """SQLite keeps ids and times as text, and times in UTC."""
    return list(map(_as_text, values)) if connection.vendor == "sqlite" else values


@dataclass(frozen=True)
class Statement:
    sql: str
    slots: list[tuple[int | None, Any]]  # for each parameter: which value, or else a constant
    columns: tuple[rows.Column, ...] = ()

    def params(self, values: list[Any]) -> list[Any]:
        given = _adapted([*values, timezone.now()])
        return [constant if place is None else given[place] for place, constant in self.slots]


def _place(param: Any, places: dict[str, int], began: datetime) -> int | None:
    if (text := _as_text(param)) in places:
        return places[text]
    if any(x.lower() in text.lower() for x in places):
        raise NotPreparable("A value is changed on its way to the SQL, as by `contains`.")
    if not parse_datetime(text):
        return None
    if _as_text(began) <= text <= _as_text(timezone.now()):
        return NOW
    raise NotPreparable(f"The time {text} would never move on. Pass it as an argument.")


def _no_queries(*_call: Any) -> NoReturn:
    raise NotPreparable("It must only build a queryset. Pass what it reads as an argument.")


class Caught(Exception):
    """Stops Django, which would read the rows in its own way this once."""

    def __init__(self, statement: Statement, found: list[Any]) -> None:
        self.statement, self.found = statement, found


def record(
    build: Callable[..., QuerySet[Any, Any]], shape: Hashable, values: list[Any]
) -> tuple[Statement | None, list[Any]]:
    """The statement for that shape, and its rows for `values`. None if it can match nothing."""
    began, stand_ins = timezone.now(), list[Any]()
    with connection.execute_wrapper(_no_queries):
        queryset = build(*arguments.stand_in(shape, stand_ins))
    places = {_as_text(value): place for place, value in enumerate(stand_ins)}

    def catch(execute: Any, sql: str, params: Any, many: bool, context: Any) -> Any:
        if f'FROM "{queryset.model._meta.db_table}"' not in sql:  # made by another wrapper
            return execute(sql, params, many, context)
        statement = Statement(sql, [(_place(x, places, began), x) for x in params])
        execute(sql, statement.params(values), many, context)
        names = [column[0] for column in context["cursor"].description]
        if len(set(names)) < len(names):
            raise NotPreparable("Name its links to `prepared`, and not to `select_related`.")
        columns = tuple(rows.column(queryset.model, name) for name in names)
        raise Caught(replace(statement, columns=columns), context["cursor"].fetchall())

    try:
        with connection.execute_wrapper(catch):
            list(queryset)
    except Caught as caught:
        return caught.statement, caught.found
    return None, []
