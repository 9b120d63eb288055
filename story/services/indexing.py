"""Keeps the search entries in step with their records."""

import heapq
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from operator import attrgetter
from typing import Any
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Model, QuerySet

from characters.models import Character
from chronicles.core.bulk import insert
from chronicles.models import Chronicle, GameDate
from disciplines.models import Comment, DowntimeAction
from story.models import Group, Notice, Plot, PlotNote, Report, SearchEntry
from story.models.search import INDEX, TABLE
from story.queries.search import words_in

Kind = SearchEntry.Kind
PARENTS: dict[type[Model], str] = {Comment: "action", PlotNote: "plot"}
WATCHED: tuple[type[Model], ...] = (
    Character,
    DowntimeAction,
    Notice,
    Plot,
    Group,
    GameDate,
    Report,
    *PARENTS,
)
# A character's save that names none of these changes no text, as when a tracker moves.
TEXTS = {"name", "titles", "details", "public_notes", "notes", "storyteller_notes"}
MAX_INDEXED = 200_000  # letters of one record's distinct words: PostgreSQL takes a megabyte


def _entry(
    kind: str,
    record: Any,
    title: str,
    texts: list[str],
    secrets: Collection[str] = (),
    **fields: Any,
) -> SearchEntry:
    text, staff_text = (" · ".join(filter(None, some)) for some in (texts, secrets))
    words = dict.fromkeys(words_in(f"{title} {text}"))
    return SearchEntry(
        kind=kind,
        record=record.pk,
        title=title,
        text=text,
        staff_text=staff_text,
        words="".join(f" {word}" for word in words)[:MAX_INDEXED],
        all_words=" ".join(words | dict.fromkeys(words_in(staff_text)))[:MAX_INDEXED].strip(),
        **{"leads_to": record.pk, "chronicle_id": getattr(record, "chronicle_id", None)} | fields,
    )


def _entries(x: Model) -> Iterator[SearchEntry]:
    """The first list is what any player who can see the record may read, and the second is not."""
    match x:
        case Character():
            yield _entry(Kind.CHARACTER, x, x.name, [*x.titles, x.public_notes])
            own = [x.notes, *(f"{label}: {text}" for label, text in x.details.items())]
            yield _entry(Kind.NOTE, x, "", own, [x.storyteller_notes], character_id=x.pk)
        case DowntimeAction() if x.status != x.Status.DRAFT:
            said = [(one.staff_only, one.text) for one in x.comments.all()]
            said.insert(0, (x.status != x.Status.ANSWERED, x.answer))
            texts = [x.text, x.subject, *(text for secret, text in said if not secret)]
            secrets = [
                *(text for secret, text in said if secret),
                x.target.name if x.target else "",
            ]
            yield _entry(Kind.ACTION, x, x.kind, texts, secrets, character_id=x.character_id)
        case Notice():
            yield _entry(Kind.NOTICE, x, x.kind_name, [x.text], [x.truth, x.source])
        case Plot():
            yield _entry(Kind.PLOT, x, x.name, [], [x.text, *(one.text for one in x.notes.all())])
        case Group():
            yield _entry(Kind.GROUP, x, x.name, [x.description])
        case GameDate():
            yield _entry(Kind.GAME, x, x.name, [x.venue, x.description, x.recap], [x.staff_notes])
        case Report():
            where = {"leads_to": x.game_id, "chronicle_id": x.game.chronicle_id}
            yield _entry(Kind.REPORT, x, "", [x.text], (), **where)


def _index(record: Model) -> None:
    """An entry keeps its place, or the order of results would show when staff last wrote."""
    SearchEntry.objects.bulk_create(
        _entries(record),
        update_conflicts=True,
        unique_fields=["record", "kind"],
        update_fields=["title", "text", "staff_text", "words", "all_words"],
    )


def saved(instance: Model, update_fields: Collection[str] | None, **signal: Any) -> None:
    if parent := PARENTS.get(type(instance)):
        _index(getattr(instance, parent))
    elif not (
        isinstance(instance, Character) and update_fields and TEXTS.isdisjoint(update_fields)
    ):
        _index(instance)


def deleted(instance: Model, origin: object = None, **signal: Any) -> None:
    SearchEntry.objects.filter(record=instance.pk).delete()
    if (parent := PARENTS.get(type(instance))) and origin is instance:
        _index(getattr(instance, parent))


def add(records: Iterable[Model]) -> None:
    """For new records that were written in bulk."""
    entries = (vars(x) for one in records for x in _entries(one))
    while batch := list(islice(entries, 500)):
        insert(SearchEntry, batch)


@transaction.atomic
def rebuild(chronicle_id: UUID) -> None:
    """For records that were written in bulk."""
    here = {"chronicle_id": chronicle_id}
    SearchEntry.objects.filter(**here).delete()
    actions = DowntimeAction.objects.filter(**here).select_related("target")
    sources: list[QuerySet[Any]] = [
        Character.objects.filter(**here),
        Group.objects.filter(**here),
        GameDate.objects.filter(**here),
        Report.objects.filter(game__chronicle_id=chronicle_id).select_related("game"),
        Notice.objects.filter(**here),
        actions.prefetch_related("comments"),
        Plot.objects.filter(**here).prefetch_related("notes"),
    ]
    each = (found.order_by("created_at").iterator(500) for found in sources)
    add(heapq.merge(*each, key=attrgetter("created_at")))


def install(**signal: Any) -> None:
    """After every migrate: SQLite drops a table's triggers whenever a migration rebuilds it."""
    if TABLE not in connection.introspection.table_names():
        return
    with transaction.atomic(), connection.cursor() as cursor:
        for statement in INDEX[connection.vendor]:
            cursor.execute(statement)
        if not SearchEntry.objects.exists():  # as after an upgrade from a release with no search
            for pk in Chronicle.objects.values_list("pk", flat=True):
                rebuild(pk)
