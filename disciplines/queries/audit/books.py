"""Reads journals for the audit, as plain rows: model instances would take most of its time."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import (
    BooleanField,
    ExpressionWrapper,
    F,
    JSONField,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
)
from django.db.models.functions import Coalesce

from characters.models import Character, Entry, Kind
from disciplines.models import Drink, Request
from rulebook.character.sheet import Changes

BATCH_SIZE = 100  # characters


class Line(NamedTuple):
    number: int
    kind: str
    xp: int
    changes: Changes
    reason: str
    facts: dict[str, Any]
    overruled: list[str]
    override: str
    at: datetime
    who: str | None
    own: bool | None  # made by whoever played the character then, or does now
    reverses: int | None  # a number


class Evidence(NamedTuple):
    """From the request behind a purchase."""

    trait: str
    power: str
    terms: dict[str, Any]
    resonance: str
    in_period: bool
    drank: bool | None
    drink_of: str | None
    taught: bool
    waived: bool | None  # a rule about the donor or the teacher


@dataclass
class Books:
    character: Character
    lines: list[Line]
    evidence: dict[int, Evidence]  # by entry number

    @cached_property
    def unreversed(self) -> list[Line]:
        """Neither reversals nor reversed."""
        gone = {line.reverses for line in self.lines}
        return [line for line in self.lines if not line.reverses and line.number not in gone]


_decoded = lru_cache(maxsize=256)(json.loads)


class _SharedJson(JSONField[Any, Any]):
    """Most values are empty or repeat another, and the audit changes none."""

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return _decoded(value)


def _json(field: str) -> ExpressionWrapper[F]:
    return ExpressionWrapper(F(field), _SharedJson())


def _whether(*either: Q, **conditions: Any) -> ExpressionWrapper[Q]:
    return ExpressionWrapper(Q(*either, **conditions), BooleanField())


def _lines(characters: list[Character]) -> Iterator[tuple[Any, ...]]:
    entries = Entry.objects.filter(character__in=characters).order_by("character_id", "number")
    return entries.values_list(
        "character_id",
        *(_json(x) if x in ("changes", "facts", "overruled") else x for x in Line._fields[:8]),
        "effective_at",
        Coalesce("by__user__username", "by__known_as"),
        _whether(Q(by=F("player")) | Q(by=F("character__player"))),
        "reverses__number",
    ).iterator()


def _evidence(characters: list[Character]) -> Iterator[tuple[Any, ...]]:
    requests = Request.objects.filter(character__in=characters, entry__kind=Kind.PURCHASE)
    return (
        requests.order_by()
        .values_list(
            "character_id",
            "entry__number",
            "trait",
            "power",
            _json("facts"),
            "resonance",
            _whether(period__isnull=False),
            _whether(drink__status=Drink.Status.CONFIRMED, drink__drinker=F("character")),
            "drink__discipline",
            _whether(teacher__isnull=False, consented_by__isnull=False),
            _whether(Q(lesson_override__gt="") | Q(drink__override__gt="")),
        )
        .iterator()
    )


def read(characters: QuerySet[Character]) -> Iterator[Books]:
    # The journal only grows, so a sheet read with its last number is a snapshot without a lock.
    newest = Entry.objects.filter(character=OuterRef("pk")).order_by("-number").values("number")
    lean = characters.defer(
        "notes", "public_notes", "storyteller_notes", "details", "signs", "cause_of_death"
    )
    everyone: Iterator[Any] = lean.annotate(last=Subquery(newest[:1])).iterator(BATCH_SIZE)
    while some := list(islice(everyone, BATCH_SIZE)):
        lines, evidence = defaultdict(list), defaultdict[Any, dict[int, Evidence]](dict)
        for character_id, *fields in _lines(some):
            lines[character_id].append(Line(*fields))
        for character_id, number, *fields in _evidence(some):
            evidence[character_id][number] = Evidence(*fields)
        for x in some:
            yield Books(x, [y for y in lines[x.pk] if y.number <= (x.last or 0)], evidence[x.pk])
