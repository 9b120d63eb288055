"""Reads journals for the audit, as the database driver gives them.

With Django's own `values()`, which decodes every date, id and JSON text, the whole audit takes half
as long again. That is seconds more for a large chronicle (`scripts/bench files`).
"""

import json
from collections.abc import Iterable, Iterator
from datetime import datetime, tzinfo
from functools import lru_cache
from itertools import groupby, islice
from operator import itemgetter
from typing import Any
from uuid import UUID

from django.db import models
from django.db.models import Case, F, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Cast, Coalesce

from characters.models import Character, Entry
from chronicles.models import Member
from disciplines.models import Drink, Request
from rulebook.character.history import AWARD, PURCHASE
from rulebook.character.sheet import IDENTITY
from rulebook.learning.audit.books import Books, Evidence, Line
from rulebook.learning.prices import Terms

Row = tuple[Any, ...]
BATCH_SIZE = 250  # characters
LOADED = ("chronicle", "name", "status", "provisional", "traits", "names", *IDENTITY)


# Most of these texts are empty or repeat, and the audit changes nothing that they decode to.
_decoded = lru_cache(256)(json.loads)


def _terms(given: Any) -> Terms | None:
    try:
        return Terms(**given)
    except TypeError:
        return None  # which is itself a finding


@lru_cache(256)
def _facts(text: str) -> tuple[dict[str, Any], Terms | None]:
    facts = json.loads(text)
    return facts, _terms(facts["terms"]) if "terms" in facts else None


@lru_cache(256)
def _logged_terms(text: str) -> Terms | None:
    return _terms(json.loads(text))


def _rows(found: QuerySet[Any], *columns: Any) -> dict[UUID, list[Row]]:
    """By character. A bare `Field` has no conversion."""
    plain = (F(x) if isinstance(x, str) else x for x in ("character_id", *columns))
    rows = found.values_list(*(models.ExpressionWrapper(x, models.Field()) for x in plain))
    return {UUID(str(pk)): list(hers) for pk, hers in groupby(rows.iterator(), itemgetter(0))}


def _entries(characters: list[UUID]) -> dict[UUID, list[Row]]:
    entries = Entry.objects.filter(character__in=characters).order_by("character_id", "number")
    name = Member.objects.filter(pk=OuterRef("by")).values_list(
        Coalesce("user__username", "known_as")
    )
    return _rows(
        entries,
        *("number", "kind", "xp", "changes", "reason", "facts", "overruled", "override"),
        Cast("effective_at", models.TextField()),
        Case(When(~Q(kind__in=(AWARD, PURCHASE), overruled=[]), then=Subquery(name))),
        Q(by=F("player")) | Q(by=F("character__player")),
        "reverses__number",
    )


def _line(row: Row) -> Line:
    _pk, number, kind, xp, changes, reason, facts, codes, why, at, who, own, reverses = row
    changes = _decoded(changes)
    codes = _decoded(codes)
    (facts, terms) = _facts(facts)
    at = datetime.fromisoformat(at if "+" in at else at + "Z")  # SQLite's have no zone
    return Line(number, kind, xp, changes, reason, facts, terms, codes, why, at, who, own, reverses)


def _requests(characters: list[UUID]) -> dict[UUID, list[Row]]:
    requests = Request.objects.filter(character__in=characters, entry__kind=PURCHASE)
    return _rows(
        requests.order_by("character_id"),
        *("entry__number", "trait", "power", "facts", "resonance"),
        Q(period__isnull=False),
        Q(drink__status=Drink.Status.CONFIRMED, drink__drinker=F("character")),
        "drink__discipline",
        Q(teacher__isnull=False, consented_by__isnull=False),
        Q(lesson_override__gt="") | Q(drink__override__gt=""),
    )


def _evidence(rows: Iterable[Row]) -> dict[int, Evidence]:
    return {
        number: Evidence(trait, power, _logged_terms(terms), *rest)
        for _pk, number, trait, power, terms, *rest in rows
    }


def read(characters: QuerySet[Character], zone: tzinfo) -> Iterator[tuple[Character, Books]]:
    # The journal only grows, so a sheet read with its last number is a snapshot without a lock.
    newest = Entry.objects.filter(character=OuterRef("pk")).order_by("-number").values("number")
    lean = characters.only(*LOADED).annotate(last=Subquery(newest[:1]))
    everyone: Iterator[Any] = lean.iterator(BATCH_SIZE)
    while some := {x.pk: x for x in islice(everyone, BATCH_SIZE)}:
        entries = _entries([*some])
        requests = _requests([*some])
        for pk, x in some.items():
            # Decoded for one character at a time: a whole batch of lines sets off Python's
            # slowest garbage collection.
            lines = map(_line, entries.get(pk, ()))
            so_far = [line for line in lines if line.number <= (x.last or 0)]
            books = Books(
                sheet=x.sheet,
                lines=so_far,
                evidence=_evidence(requests.get(pk, ())),
                names=x.names,
                is_unapproved=x.is_unapproved,
                provisional=x.provisional,
                zone=zone,
            )
            yield x, books
