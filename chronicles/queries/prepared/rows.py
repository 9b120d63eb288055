"""Reading a prepared query's rows."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache, reduce
from itertools import groupby
from typing import Any, NamedTuple
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connection, models

_uuid = lru_cache(maxsize=1024)(UUID)  # the same few fill most rows


class Column(NamedTuple):
    name: str
    link: str  # empty for the queryset's own model
    field: Any  # None for an annotation
    convert: Callable[[Any], Any] | None


Reader = Callable[[Sequence[Column], list[Any]], list[Any]]


def _fields(model: Any, link: str) -> Any:
    steps = filter(None, link.split("__"))
    linked = reduce(lambda at, name: at._meta.get_field(name).related_model, steps, model)
    return linked._meta.concrete_fields


def joined(found: models.QuerySet[Any, Any], links: Iterable[str]) -> models.QuerySet[Any, Any]:
    """With every field of the linked records. `a__b` must come after `a`."""
    names = [f"{link}__{x.attname}" for link in links for x in _fields(found.model, link)]
    return found.annotate(**{name: models.F(name) for name in names}) if names else found


def _aware(value: Any) -> Any:
    return value.replace(tzinfo=UTC) if isinstance(value, datetime) else value


def _converter(field: Any) -> Callable[[Any], Any] | None:
    if isinstance(field, models.JSONField):
        return json.loads
    if connection.vendor != "sqlite":
        return None
    stored = field.related_model._meta.pk if field and field.is_relation else field
    if isinstance(stored, models.UUIDField):
        return _uuid
    return _aware if isinstance(field, models.DateTimeField | None) else None


def column(model: Any, name: str) -> Column:
    """An annotation may be text, a number, a flag or a stored time. SQLite gives others as text."""
    link, _, last = name.rpartition("__")
    field = next((x for x in _fields(model, link) if last in (x.name, x.attname)), None)
    return Column(name, link, field, _converter(field))


def _converted(columns: Sequence[Column], found: list[Any]) -> Iterator[list[Any]]:
    converters = [(n, x.convert) for n, x in enumerate(columns) if x.convert]
    for row in map(list, found):
        for n, convert in converters:
            if row[n] is not None:
                row[n] = convert(row[n])
        yield row


def as_dicts(columns: Sequence[Column], found: list[Any]) -> list[dict[str, Any]]:
    names = [x.name for x in columns]
    return [dict(zip(names, row, strict=True)) for row in _converted(columns, found)]


def as_records(columns: Sequence[Column], found: list[Any]) -> list[Any]:
    if not found:
        return []
    parts, records = [], []
    fields = [(n, x) for n, x in enumerate(columns) if x.field]
    for link, group in groupby(fields, lambda each: each[1].link):
        places, its = zip(*group, strict=True)
        parts.append((link, its[0].field.model, [x.field.attname for x in its], places))
    annotations = [(n, x.name) for n, x in enumerate(columns) if not x.field]
    for row in _converted(columns, found):
        made: dict[str, Any] = {}
        for link, model, names, places in parts:
            if row[places[0]] is not None:  # its id
                made[link] = model.from_db(DEFAULT_DB_ALIAS, names, [row[n] for n in places])
                if link:
                    owner, _, name = link.rpartition("__")
                    setattr(made[owner], name, made[link])
        for n, name in annotations:
            setattr(made[""], name, row[n])
        records.append(made[""])
    return records
