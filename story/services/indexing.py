"""Keeps the search index in step with its records."""

import heapq
from collections.abc import Collection, Iterable, Iterator
from dataclasses import astuple, fields
from itertools import islice
from operator import attrgetter
from typing import Any
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Q

from characters.models import Character, Memory
from characters.queries.story import STORY_NAMES
from chronicles.models import Chronicle, GameDate, Record
from conflicts.models import Effect, Item
from disciplines.models import Comment, DowntimeAction
from story.models import (
    Boon,
    BoonEvent,
    DoorNote,
    Group,
    Notice,
    Plot,
    PlotNote,
    Report,
    SearchEntry,
    SearchText,
)
from story.models.search import INDEX, TABLE
from story.queries.texts import Text, entries_of, texts_of, words_in

# Each with the link that leads to its chronicle, if it has none of its own.
INDEXED: dict[type[Record], str] = {
    Character: "",
    Group: "",
    GameDate: "",
    Report: "game",
    Notice: "",
    DowntimeAction: "",
    Comment: "action",
    Plot: "",
    PlotNote: "plot",
    Boon: "",
    BoonEvent: "boon",
    Item: "",
    DoorNote: "character",
    Memory: "character",
    Effect: "",
}
# A character's save that names none of these changes no text, as when a tracker moves.
SHEET_TEXTS = {
    "name",
    "titles",
    *STORY_NAMES,
    "details",
    "public_notes",
    "notes",
    "storyteller_notes",
}
BATCH_SIZE = 500
WORDS_TO_A_ROW = 4000  # PostgreSQL indexes a megabyte at the most


def _rows(source: Record, texts: Iterable[Text]) -> Iterator[SearchText]:
    """A long text's words run on into further rows, which do not repeat the text."""
    for text in texts:
        words = list(dict.fromkeys(words_in(text.text)))
        for start in range(0, len(words) or 1, WORDS_TO_A_ROW):
            yield SearchText(
                record=text.record,
                source=source.pk,
                part=text.part,
                added_at=text.added_at,
                text="" if start else text.text,
                words=" ".join(words[start : start + WORDS_TO_A_ROW]),
            )


def _changes_text(instance: Record, update_fields: Collection[str] | None) -> bool:
    if isinstance(instance, Effect):  # it keeps the words that it began with
        return bool(instance.words) and not update_fields
    if isinstance(instance, Character) and update_fields:
        return not SHEET_TEXTS.isdisjoint(update_fields)
    return True


def saved(instance: Record, update_fields: Collection[str] | None, **signal: Any) -> None:
    if not _changes_text(instance, update_fields):
        return
    # An entry keeps its place, or the order of results would show when staff last wrote.
    SearchEntry.objects.bulk_create(
        entries_of(instance),
        update_conflicts=True,
        unique_fields=["record"],
        update_fields=["title"],
    )
    texts = texts_of(instance)
    stored = SearchText.objects.filter(source=instance.pk)
    indexed = stored.exclude(text="").values_list(*(x.name for x in fields(Text)))
    if {*indexed} != {*map(astuple, texts)}:
        stored.delete()
        SearchText.objects.bulk_create(_rows(instance, texts))


def deleted(instance: Record, **signal: Any) -> None:
    if not _changes_text(instance, None):
        return
    records = [instance.pk]
    if isinstance(instance, Character):
        records = [x.record for x in entries_of(instance)]
    SearchEntry.objects.filter(record__in=records).delete()
    SearchText.objects.filter(Q(source=instance.pk) | Q(record__in=records)).delete()


def add(records: Iterable[Record]) -> None:
    """For new records that were written in bulk."""
    waiting = iter(records)
    while batch := list(islice(waiting, BATCH_SIZE)):
        SearchEntry.objects.bulk_create(entry for x in batch for entry in entries_of(x))
        SearchText.objects.bulk_create(row for x in batch for row in _rows(x, texts_of(x)))


@transaction.atomic
def rebuild(chronicle_id: UUID) -> None:
    """For records that were written in bulk."""
    SearchEntry.objects.filter(chronicle_id=chronicle_id).delete()
    each = []
    for model, link in INDEXED.items():
        found = model._base_manager.filter(**{f"{link}__chronicle".lstrip("_"): chronicle_id})
        SearchText.objects.filter(source__in=found.values("pk")).delete()
        if model is Effect:
            found = found.filter(~Q(words=""))
        found = found.select_related(link) if link else found
        each.append(found.order_by("created_at").iterator(BATCH_SIZE))
    add(heapq.merge(*each, key=attrgetter("created_at")))


def install(**signal: Any) -> None:
    """After every migrate: SQLite drops a table's triggers whenever a migration rebuilds it."""
    if TABLE not in connection.introspection.table_names():
        return
    with transaction.atomic(), connection.cursor() as cursor:
        for statement in INDEX[connection.vendor]:
            cursor.execute(statement)
        if not SearchEntry.objects.exists():  # a migration that changes the index empties it
            for pk in Chronicle.objects.values_list("pk", flat=True):
                rebuild(pk)
