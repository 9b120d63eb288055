"""What is searched of each kind of record, and who may read which part of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID, uuid5

from django.utils.translation import override

from characters.models import Character, Memory
from characters.queries.story import STORY_NAMES, by_part
from chronicles.models import GameDate, Record
from conflicts.models import Effect, Item
from disciplines.models import Comment, DowntimeAction
from rulebook.core.words import fold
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

Kind = SearchEntry.Kind
Part = SearchText.Part
WORD = re.compile(r"[^\W_]+")
MAX_LETTERS = 40


def words_in(text: str) -> list[str]:
    return [word[:MAX_LETTERS] for word in WORD.findall(fold(text))]


def notes_id(character: UUID) -> UUID:
    """Her notes have an entry of their own, since fewer may read them than know her name."""
    return uuid5(character, "notes")


@dataclass(frozen=True)
class Text:
    record: UUID
    part: int
    text: str
    added_at: datetime | None = None


def _entry(kind: str, record: Any, title: str = "", **fields: Any) -> SearchEntry:
    fields.setdefault("leads_to", record.pk)
    if "chronicle_id" not in fields:
        fields["chronicle_id"] = record.chronicle_id
    return SearchEntry(kind=kind, record=record.pk, title=title, **fields)


def _of(character: Character) -> dict[str, Any]:
    return {"character_id": character.pk, "chronicle_id": character.chronicle_id}


def entries_of(x: Record) -> Iterator[SearchEntry]:
    match x:
        case Character():
            yield _entry(Kind.CHARACTER, x, x.name)
            notes = _entry(Kind.NOTE, x, character_id=x.pk)
            notes.record = notes_id(x.pk)
            yield notes
        case DowntimeAction() if x.status != x.Status.DRAFT:
            yield _entry(Kind.ACTION, x, x.kind, character_id=x.character_id)
        case Notice():
            yield _entry(Kind.NOTICE, x, x.kind_name)
        case Plot():
            yield _entry(Kind.PLOT, x, x.name)
        case Group():
            yield _entry(Kind.GROUP, x, x.name)
        case GameDate():
            yield _entry(Kind.GAME, x, x.name)
        case Report():
            yield _entry(Kind.REPORT, x, leads_to=x.game_id, chronicle_id=x.game.chronicle_id)
        case Boon():
            yield _entry(Kind.BOON, x)
        case Item():
            yield _entry(Kind.ITEM, x, str(x))
        case DoorNote():
            yield _entry(Kind.DOOR_NOTE, x, **_of(x.character))
        case Memory():
            yield _entry(Kind.MEMORY, x, leads_to=x.character_id, **_of(x.character))
        case Effect() if x.words:
            yield _entry(Kind.EFFECT, x, x.name)


def _text(record: UUID, part: int, *pieces: str) -> Text:
    return Text(record, part, " · ".join(filter(None, pieces)))


def _texts(x: Record) -> Iterator[Text]:
    match x:
        case Character():
            with override(None):  # the index serves readers of every language
                story = [
                    f"{STORY_NAMES[part]}: {'; '.join(lines)}"
                    for part, lines in by_part(x).items()
                    if lines
                ]
            details = [f"{label}: {text}" for label, text in x.details.items()]
            public = x.public
            yield _text(x.pk, Part.NAME, public.name)
            yield _text(x.pk, Part.OPEN, *public.titles, public.public_notes)
            yield _text(notes_id(x.pk), Part.OPEN, x.notes, *story, *details)
            yield _text(notes_id(x.pk), Part.STAFF, x.storyteller_notes)
        case DowntimeAction() if x.status != x.Status.DRAFT:
            sent = x.status == x.Status.ANSWERED
            yield _text(x.pk, Part.NAME, x.kind)
            yield _text(x.pk, Part.OPEN, x.text, x.subject)
            yield _text(x.pk, Part.ALTERABLE if sent else Part.STAFF, x.answer)
        case Comment():
            yield Text(x.action_id, Part.STAFF if x.staff_only else Part.OPEN, x.text, x.created_at)
        case Notice():
            yield _text(x.pk, Part.NAME, x.kind_name)
            yield _text(x.pk, Part.ALTERABLE, x.text)
            yield _text(x.pk, Part.STAFF, x.truth, x.source)
        case Plot():
            yield _text(x.pk, Part.NAME, x.name)
            yield _text(x.pk, Part.STAFF, x.text)
        case PlotNote():
            yield Text(x.plot_id, Part.STAFF, x.text, x.created_at)
        case Group():
            yield _text(x.pk, Part.NAME, x.name)
            yield _text(x.pk, Part.OPEN, x.description)
        case GameDate():
            yield _text(x.pk, Part.NAME, x.name)
            yield _text(x.pk, Part.OPEN, x.venue, x.description, x.recap)
            yield _text(x.pk, Part.STAFF, x.staff_notes)
        case Report():
            yield _text(x.pk, Part.OPEN, x.text)
        case Boon():
            yield _text(x.pk, Part.ALTERABLE, x.reason)
        case BoonEvent():
            yield Text(x.boon_id, Part.ALTERABLE, x.note, x.created_at)
        case Item():
            yield _text(x.pk, Part.NAME, str(x))
            yield _text(x.pk, Part.OPEN, x.text)
            yield _text(x.pk, Part.STAFF, x.staff_text)
        case DoorNote():
            yield _text(x.pk, Part.STAFF, x.text)
        case Memory():
            yield _text(x.pk, Part.OPEN, x.believes)
            yield _text(x.pk, Part.STAFF, x.truth)
            if x.about:
                yield _text(x.about, Part.BELIEF, x.believes)
        case Effect() if x.words:
            yield _text(x.pk, Part.NAME, x.name)
            yield _text(x.pk, Part.OPEN, x.words)


def texts_of(record: Record) -> list[Text]:
    return [x for x in _texts(record) if x.text]
