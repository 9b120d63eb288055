"""Reads journals for the audit, as plain rows: model instances would take most of its time."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, tzinfo
from functools import cached_property, lru_cache
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import ExpressionWrapper, F, Field, OuterRef, Q, QuerySet, Subquery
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


def is_history(line: Line) -> bool:
    """Imported or starting XP, which no storyteller here awarded or approved."""
    return "opening" in line.facts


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
    zone: tzinfo

    @cached_property
    def unreversed(self) -> list[Line]:
        """Neither reversals nor reversed."""
        gone = {line.reverses for line in self.lines}
        return [line for line in self.lines if not line.reverses and line.number not in gone]

    @cached_property
    def awards(self) -> list[tuple[Line, date]]:
        """Those that were made here, each with its day."""
        made = (x for x in self.unreversed if x.kind == Kind.AWARD and not is_history(x))
        return [(line, line.at.astimezone(self.zone).date()) for line in made]


_decoded = lru_cache(maxsize=256)(
    json.loads
)  # most are empty or repeat, and the audit changes none


def _rows(found: QuerySet[Any], *columns: Any) -> Iterator[tuple[UUID, Iterator[Any]]]:
    """By character, as the driver gives them: Django's conversions took a third of the audit."""
    plain = (F(x) if isinstance(x, str) else x for x in ("character_id", *columns))
    rows = found.values_list(*(ExpressionWrapper(x, Field()) for x in plain)).iterator()
    return ((UUID(str(pk)), hers) for pk, hers in groupby(rows, itemgetter(0)))


def _lines(characters: list[Character]) -> dict[UUID, list[Line]]:
    entries = Entry.objects.filter(character__in=characters).order_by("character_id", "number")
    columns = (
        *Line._fields[:8],
        "effective_at",
        Coalesce("by__user__username", "by__known_as"),
        Q(by=F("player")) | Q(by=F("character__player")),
        "reverses__number",
    )
    return {pk: [*map(_line, hers)] for pk, hers in _rows(entries, *columns)}


def _line(row: tuple[Any, ...]) -> Line:
    _pk, number, kind, xp, changes, reason, facts, codes, override, at, who, own, reverses = row
    changes, facts, codes = _decoded(changes), _decoded(facts), _decoded(codes)
    at = datetime.combine(at, at.time(), UTC)  # SQLite's have no zone, and `replace` is slower
    return Line(number, kind, xp, changes, reason, facts, codes, override, at, who, own, reverses)


def _evidence(characters: list[Character]) -> dict[UUID, dict[int, Evidence]]:
    requests = Request.objects.filter(character__in=characters, entry__kind=Kind.PURCHASE)
    rows = _rows(
        requests.order_by("character_id"),
        *("entry__number", "trait", "power", "facts", "resonance"),
        Q(period__isnull=False),
        Q(drink__status=Drink.Status.CONFIRMED, drink__drinker=F("character")),
        "drink__discipline",
        Q(teacher__isnull=False, consented_by__isnull=False),
        Q(lesson_override__gt="") | Q(drink__override__gt=""),
    )
    return {
        pk: {x[1]: Evidence(x[2], x[3], _decoded(x[4]), *x[5:]) for x in hers} for pk, hers in rows
    }


def read(characters: QuerySet[Character], zone: tzinfo) -> Iterator[Books]:
    # The journal only grows, so a sheet read with its last number is a snapshot without a lock.
    newest = Entry.objects.filter(character=OuterRef("pk")).order_by("-number").values("number")
    lean = characters.defer(
        "notes", "public_notes", "storyteller_notes", "details", "signs", "cause_of_death"
    )
    everyone: Iterator[Any] = lean.annotate(last=Subquery(newest[:1])).iterator(BATCH_SIZE)
    while some := list(islice(everyone, BATCH_SIZE)):
        lines, evidence = _lines(some), _evidence(some)
        for x in some:
            so_far = [line for line in lines.get(x.pk, ()) if line.number <= (x.last or 0)]
            yield Books(x, so_far, evidence.get(x.pk, {}), zone)
