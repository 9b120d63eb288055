"""Parting a prepared query's arguments into a shape and values."""

from collections.abc import Hashable
from datetime import UTC, date, datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from django.db import DEFAULT_DB_ALIAS

from chronicles.models import Member


class Viewer(NamedTuple):
    """The shape of a member."""

    role: str
    auditor: bool
    playing: bool
    left_at: datetime | None
    characters: Hashable


def shape_of(arg: Any, values: list[Any]) -> Hashable:
    """Adds the argument's values to `values`."""
    for kind in (UUID, str, datetime, date):
        if isinstance(arg, kind):
            values.append(arg)
            return kind
    if arg is None or isinstance(arg, int):
        return arg
    if isinstance(arg, Member):
        own = shape_of(arg.character_ids, values)
        values += [arg.pk, arg.chronicle_id]
        return Viewer(arg.role, arg.auditor, arg.playing, arg.left_at, own)
    return tuple(shape_of(x, values) for x in arg)


def stand_in(shape: Any, values: list[Any]) -> Any:
    """An argument of that shape. Its values all differ, and are added in the same order."""
    if shape is None or isinstance(shape, int):
        return shape
    if isinstance(shape, Viewer):
        return _member(shape, values)
    if isinstance(shape, tuple):
        return [stand_in(x, values) for x in shape]
    id, moment = uuid4(), datetime(1900, 1, 1, tzinfo=UTC) + timedelta(len(values))
    # The text is no id, so that an id which is passed as text is refused.
    values.append({UUID: id, str: f"text{id.hex}", datetime: moment, date: moment.date()}[shape])
    return values[-1]


def _member(shape: Viewer, values: list[Any]) -> Member:
    """Its other fields are deferred, so that reading one fails, and gives no wrong default."""
    own = stand_in(shape.characters, values)
    ids = {name: stand_in(UUID, values) for name in ("id", "chronicle_id")}
    known = shape._asdict() | ids
    names = [x.attname for x in Member._meta.concrete_fields if x.attname in known]
    member = Member.from_db(DEFAULT_DB_ALIAS, names, [known[x] for x in names])
    member.character_ids = own
    return member
