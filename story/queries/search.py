"""One search, over whatever the member may read."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import F, Q, QuerySet

from characters.models import Character, Memory, Status
from characters.models.character import fold
from chronicles.models import Member
from disciplines.models import DowntimeAction
from story.models import Delivery, Group, Report, SearchEntry

Kind = SearchEntry.Kind
WORD = re.compile(r"[^\W_]+")
MAX_WORDS, MAX_LETTERS, MAX_NAMED = 8, 40, 5
BEFORE, AFTER = 60, 140


def words_in(text: str) -> list[str]:
    return [word[:MAX_LETTERS] for word in WORD.findall(fold(text))]


@dataclass(frozen=True)
class Found:
    kind: str
    id: UUID
    title: str
    before: str
    match: str
    after: str

    @property
    def kind_name(self) -> str:
        return str(Kind(self.kind).label)

    @property
    def excerpt(self) -> str:
        return self.before + self.match + self.after


def _around(text: str, words: Sequence[str]) -> tuple[str, str, str]:
    """The first word that matches, with what stands on either side."""
    text, wanted = unicodedata.normalize("NFC", " ".join(text.split())), tuple(words)
    hits = (x.span() for x in WORD.finditer(text) if fold(x[0]).startswith(wanted))
    start, end = next(hits, (0, 0))
    before = (
        text[:start] if start <= BEFORE else "…" + text[start - BEFORE : start].partition(" ")[2]
    )
    end = min(end, start + MAX_LETTERS)
    return before, text[start:end], text[end : end + AFTER] + "…" * (len(text) > end + AFTER)


def _open_to_player(member: Member) -> Q:
    actions = DowntimeAction.objects.filter(character__player=member)
    altered = Memory.objects.of(member).exclude(about=None).values("about")
    visible: list[QuerySet[Any]] = [
        Character.objects.visible_to(member),
        actions.exclude(pk__in=altered),
        Group.objects.visible_to(member),
        member.chronicle.games.all(),
        Report.objects.visible_to(member),
    ]
    notices = Delivery.objects.to(member).exclude(notice__in=altered).values("notice")
    records = notices.union(*(x.order_by().values("pk") for x in visible), all=True)
    # A character has two entries, and her notes are her player's alone.
    return Q(~Q(kind=Kind.NOTE) | Q(character__player=member), record__in=records)


def matches(member: Member, asked: str) -> tuple[QuerySet[Any, Any], list[str]]:
    """The newest come first. A player's search never touches staff text."""
    words = words_in(asked[:400])[:MAX_WORDS]
    found, fields = SearchEntry.objects.order_by("-pk"), ["kind", "leads_to", "title", "text"]
    if not words:
        found = found.none()
    elif member.is_storyteller:
        found = found.filter(chronicle_id=member.chronicle_id).holding(words)
        fields.append("staff_text")
    else:
        held = (Q(words__contains=f" {word}") for word in words)
        found = found.filter(_open_to_player(member), *held)
    return found.values(*fields, name=F("character__name")), words


def _found(row: dict[str, Any], words: Sequence[str]) -> Found:
    title = " · ".join(filter(None, (row["name"], row["title"]))) or str(Kind(row["kind"]).label)
    text = " · ".join(filter(None, (row["text"], row.get("staff_text"))))
    return Found(row["kind"], row["leads_to"], title, *_around(text, words))


def results(
    member: Member, rows: Iterable[dict[str, Any]], words: Sequence[str], first: bool
) -> list[Found]:
    """The `first` page begins with the characters of that name, however long ago they were made."""
    found = [_found(row, words) for row in rows]
    if not (first and words):
        return found
    named = Character.objects.visible_to(member).filter(rewrite_of=None).search(" ".join(words))
    named = named.exclude(status=Status.WITHDRAWN)[:MAX_NAMED]
    leading = {
        pk: Found(Kind.CHARACTER, pk, name, *_around(notes, words))
        for pk, name, notes in named.values_list("pk", "name", "public_notes")
    }
    return [
        *leading.values(),
        *(x for x in found if x.kind != Kind.CHARACTER or x.id not in leading),
    ]
