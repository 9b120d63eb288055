"""An export's rows as records of another chronicle. Nothing in the file is taken on trust."""

import hashlib
import re
from collections.abc import Callable, Iterator
from datetime import date, datetime
from functools import lru_cache, partial
from typing import Annotated, Any, Literal
from uuid import UUID

import pydantic
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic_core import to_json

from chronicles.models import Chronicle
from exchange.queries.archive import Model, columns, tables
from exchange.reading.cells import short
from exchange.reading.limits import Unreadable
from rulebook.core.dice import Part, Roll
from rulebook.learning.prices import Purchase
from rulebook.play.challenges import Attempt
from rulebook.play.clash import Basis
from rulebook.play.moves import Move
from rulebook.rulesets.modifiers import Modifier, Outcome

AN_ID = re.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# Wider than what may be typed, since an effect's end is worked out. Only the calendar's edges,
# where arithmetic overflows, are damage.
YEARS = range(1000, 9000)
Small = Annotated[int, pydantic.Field(ge=0, le=100)]
Change = Annotated[list[Small] | list[str], pydantic.Field(min_length=2, max_length=2)]
# JSON that holds no ids, by its field's name. Any other must be of its default's type.
SHAPES: dict[str, pydantic.TypeAdapter[Any]] = {
    name: pydantic.TypeAdapter(shape)
    for name, shape in {
        "traits": dict[str, Small],
        "backgrounds": dict[str, Small],
        "trackers": dict[str, Small],
        "names": dict[str, str],
        "details": dict[str, str],
        "story": dict[str, str | list[str]],
        "returned": dict[str, str],
        "convictions": list[str],
        "touchstones": list[str],
        "aspirations": list[str],
        "signs": list[str],
        "titles": list[str],
        "overruled": list[str],
        "entry.changes": dict[str, Change],
        "changes": list[str],
        "target_changes": list[str],
        "as_known": dict[Literal["terms", "opposing", "throws"], list[Part] | list[Roll]],
        "modifiers": list[Modifier],
        "outcomes": list[Outcome],
        "purchases": list[Purchase],
        "natures": list[str],
        "basis": Basis,
        "paid": dict[str, int],
        "terms": list[Part],
        "resistance": list[Part],
        "opposing": list[Part],
        "attempt": Attempt,
        "gear": list[str],
        "intent": Move,
        "throws": list[Roll],
    }.items()
}


class Table(pydantic.BaseModel):
    columns: list[str]
    rows: list[Any]

    def column(self, name: str) -> list[Any]:
        if name not in self.columns:
            return []
        index = self.columns.index(name)
        return [row[index] for row in self.rows if isinstance(row, list) and len(row) > index]


class Records:
    def __init__(
        self, chronicle: Chronicle, given: dict[str, Table], pictures: dict[str, bytes]
    ) -> None:
        self.pictures = pictures
        self.chronicle = chronicle
        self.given = given
        self.same: dict[str, UUID] = {}  # ids in the file that stand for a record already here
        self.ids = {label: set(map(str, table.column("id"))) for label, table in given.items()}
        self.new_id = lru_cache(10_000)(self._new_id)

    def _new_id(self, old: str) -> UUID:
        """Derived from this chronicle's id, so no file can name a record outside it."""
        digest = hashlib.sha256(self.chronicle.pk.bytes + old.encode()).digest()
        return self.same.get(old) or UUID(bytes=digest[:16], version=4)

    def of(self, label: str) -> Iterator[dict[str, Any]]:
        """Each record's values, by attribute."""
        model = tables()[label]
        table = self.given[label]
        known = columns(model)
        if strange := [name for name in table.columns if name and name not in known]:
            message = _("The table %(table)s has no column “%(name)s” in this release.")
            raise Unreadable(message, table=label, name=short(strange[0]))
        readers = [(x, known[x].attname, self._reader(known[x])) for x in table.columns if x]
        home = self._home(model)
        for number, row in enumerate(table.rows, 1):
            fields = dict(home)
            name = ""
            try:
                values = dict(zip(table.columns, row, strict=True))
                for name, attname, reader in readers:
                    fields[attname] = reader(values[name])
            except (ValidationError, ValueError, TypeError, KeyError, OverflowError):
                message = _("Table %(table)s, row %(row)d, column %(name)s: this value is damaged.")
                raise Unreadable(message, table=label, row=number, name=name) from None
            yield fields

    def _home(self, model: Model) -> dict[str, Any]:
        links = (x for x in model._meta.concrete_fields if x.related_model is Chronicle)
        return {link.attname: self.chronicle.pk for link in links}

    def _reader(self, field: Any) -> Callable[[Any], Any]:
        read: Callable[[Any], Any] = partial(_plain, field, {x for x, _l in field.flatchoices})
        if field.is_relation:
            read = partial(self._link, self.ids.get(field.related_model._meta.label_lower, set()))
        elif isinstance(field, models.UUIDField):
            read = lambda value: self.new_id(str(value))  # noqa: E731
        elif isinstance(field, models.BinaryField):  # a portrait is the only one
            read = self.pictures.__getitem__
        elif isinstance(field, models.JSONField):
            read = partial(self._json, field)
        return (lambda value: None if value is None else read(value)) if field.null else read

    def _link(self, there: set[str], value: Any) -> UUID:
        if value not in there:
            raise ValueError(value)
        return self.new_id(value)

    def _json(self, field: Any, value: Any) -> Any:
        if shape := SHAPES.get(
            f"{field.model._meta.model_name}.{field.name}", SHAPES.get(field.name)
        ):
            shape.validate_json(to_json(value), strict=True)
            return value
        if not isinstance(value, type(field.get_default()) if field.has_default() else dict | list):
            raise TypeError(value)
        return self._renamed(value)

    def _renamed(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self._renamed(key): self._renamed(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [self._renamed(inner) for inner in value]
        is_id = isinstance(value, str) and AN_ID.fullmatch(value)
        return str(self.new_id(value)) if is_id else value


def _plain(field: Any, choices: set[Any], given: Any) -> Any:
    value = field.to_python(given)
    if value is None or isinstance(given, dict | list):
        raise TypeError(given)
    field.run_validators(value)
    if (
        (choices and value not in choices and not (field.blank and value == ""))
        or (isinstance(value, date) and value.year not in YEARS)
        or (isinstance(value, datetime) and timezone.is_naive(value))
        or (isinstance(value, int | float) and not abs(value) < 2**31)
    ):
        raise ValueError(given)
    return value
