"""One search, over whatever the member may read."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from characters.models import Character, Memory, Status
from characters.models.public import PUBLIC_FIELDS
from chronicles.models import Member
from conflicts.models import Activation, Aim, Effect, Item
from disciplines.models import Comment, DowntimeAction, Help
from rulebook.core.words import fold
from story.models import (
    Boon,
    Delivery,
    DoorNote,
    Group,
    Membership,
    Plot,
    Report,
    SearchEntry,
    SearchText,
)
from story.models.search import SearchTextQuerySet
from story.queries.boons import sentence, with_parties
from story.queries.texts import MAX_LETTERS, WORD, notes_id, words_in

Kind = SearchEntry.Kind
Part = SearchText.Part
Ids = Iterable[UUID]  # a list, or a subquery
MAX_WORDS = 8
MAX_NAMED = 5
FEW = 20  # so many ids are quicker to repeat in a query than the subquery that finds them
# A word in so many texts fills a page sooner from the newest entries than from the index.
COMMON = 1500
BEFORE = 60
AFTER = 140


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
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    wanted = tuple(words)
    hits = (x.span() for x in WORD.finditer(text) if fold(x[0]).startswith(wanted))
    start, end = next(hits, (0, 0))
    before = (
        text[:start] if start <= BEFORE else "…" + text[start - BEFORE : start].partition(" ")[2]
    )
    end = min(end, start + MAX_LETTERS)
    after = text[end : end + AFTER]
    if len(text) > end + AFTER:
        after += "…"
    return before, text[start:end], after


def _in_any(lists: Sequence[QuerySet[Any, Any]]) -> Q:
    """With OR in place of a union, a database may walk every entry."""
    first, *others = (ids.order_by() for ids in lists)
    return Q(record__in=first.union(*others, all=True))


def _memories(member: Member) -> QuerySet[Memory]:
    """Those that stand by themselves. Any other is found as the truth would have been, if at all.

    Powers are searched by their words alone, and a belief about one has none. So finding it
    would tell her that it was altered.
    """
    about = OuterRef("about")
    originals = (
        SearchEntry.objects.filter(record=about).exclude(kind=Kind.EFFECT),
        Effect.objects.filter(pk=about, revealed=True),
        Aim.objects.filter(pk=about, activation__status=Activation.Status.DONE),
    )
    return Memory.objects.of(member).exclude(believes="").filter(*(~Exists(x) for x in originals))


@dataclass(frozen=True)
class Word:
    text: str
    indexed: SearchTextQuerySet | None  # for staff, every text that has it, unless it is common
    named: Ids | None  # the records with it in their name, if there are any


def _open_to_player(member: Member) -> Q:
    visible: list[QuerySet[Any]] = [
        Character.objects.visible_to(member),
        DowntimeAction.objects.visible_to(member),
        Group.objects.visible_to(member),
        member.chronicle.games.all(),
        Report.objects.visible_to(member),
        Boon.objects.known_to(member),
        Item.objects.visible_to(member),
        Effect.objects.with_words_known_to(member),
        _memories(member),
    ]
    notices = Delivery.objects.to(member).values("notice")
    notes = SearchEntry.objects.filter(record__in=[notes_id(pk) for pk in member.character_ids])
    return _in_any([notices, notes.values("record"), *(x.values("pk") for x in visible)])


def _readable(member: Member) -> SearchTextQuerySet:
    """Of the records that the member can see."""
    if member.is_storyteller:
        return SearchText.objects.exclude(part=Part.BELIEF)
    memories = dict(Memory.objects.of(member).values_list("pk", "about"))
    altered = [about for about in memories.values() if about]
    threads = Comment.objects.filter(action__in=altered).order_by()
    if gone_with_answer := set(threads.values_list("pk", flat=True)):
        gone_with_answer -= set(threads.remembered().values_list("pk", flat=True))
    return SearchText.objects.filter(
        Q(part__in=[Part.NAME, Part.OPEN]) & ~Q(source__in=gone_with_answer)
        | Q(part=Part.ALTERABLE) & ~Q(record__in=altered)
        | Q(part=Part.BELIEF, source__in=memories.keys())
    )


def _has(word: str) -> Q:
    return Q(words__startswith=word) | Q(words__contains=f" {word}")


def _naming(member: Member, named: Ids) -> Q:
    """What is by, about or held by any of these, as far as the member knows.

    Names are not copied into those entries, so a new name counts at once, and a secret one never.
    """
    actions = DowntimeAction.objects.all()
    boons = Boon.objects.visible_to(member)
    lists: list[QuerySet[Any, Any]] = [
        actions.filter(character__in=named).values("pk"),
        actions.filter(target__in=named).values("pk"),
        Help.objects.filter(character__in=named).values("action"),
        Membership.objects.visible_to(member).filter(character__in=named).values("group"),
        boons.filter(Q(creditor__in=named) | Q(debtor__in=named)).values("pk"),
        Item.objects.filter(holder__in=named).values("pk"),
        Memory.objects.filter(character__in=named).values("pk"),
    ]
    if member.is_storyteller:
        by_name = Delivery.objects.filter(notice__audience__has_key="characters")
        lists += [
            by_name.filter(character__in=named).values("notice"),
            DoorNote.objects.filter(character__in=named).values("pk"),
            Memory.objects.filter(altered_by__in=named).values("pk"),
            Effect.objects.filter(Q(user__in=named) | Q(target__in=named)).values("pk"),
            Plot.characters.through.objects.filter(character__in=named).values("plot"),
            Plot.groups.through.objects.filter(group__in=named).values("plot"),
            Plot.items.through.objects.filter(item__in=named).values("plot"),
        ]
    return _in_any(lists)


def _named(member: Member, word: str) -> Ids | None:
    """The characters with that word in their name, and for staff the groups and items too."""
    known = Character.objects.visible_to(member).search(word).order_by().values("pk")
    if member.is_storyteller:
        others = (Group.objects.visible_to(member), Item.objects.visible_to(member))
        known = known.union(*(x.order_by().values("pk") for x in others), all=True)
    names = SearchText.objects.filter(_has(word), part=Part.NAME, source__in=known)
    named = names.values_list("record", flat=True)
    first = list(named[: FEW + 1])
    return named if len(first) > FEW else first or None


def _look_up(member: Member, word: str) -> Word:
    """A player's search does not use the index, whose speed would tell of others' words."""
    indexed = SearchText.objects.indexed_under(word, COMMON)
    is_rare = member.is_storyteller and indexed.count() < COMMON
    return Word(word, indexed if is_rare else None, _named(member, word))


def _matching(member: Member, texts: SearchTextQuerySet, word: Word) -> Q:
    if word.indexed is not None:
        written = Q(record__in=(texts & word.indexed).values("record"))
    else:
        written = Q(Exists(texts.filter(_has(word.text), record=OuterRef("record"))))
    return written if word.named is None else written | _naming(member, word.named)


@dataclass(frozen=True)
class Question:
    member: Member
    words: list[str]
    texts: SearchTextQuerySet  # the parts that she may read


def ask(member: Member, asked: str) -> Question:
    return Question(member, words_in(asked[:400])[:MAX_WORDS], _readable(member))


def matches(question: Question) -> QuerySet[Any, Any]:
    """The newest come first. Each word may be in a text of the record's, or in a related name."""
    member = question.member
    words = [_look_up(member, x) for x in question.words]
    found = SearchEntry.objects.order_by("-pk")
    if not words:
        found = found.none()
    elif member.is_storyteller:
        found = found.filter(chronicle_id=member.chronicle_id)
        found = found.exclude(record__in=member.hidden_plots.values("pk"))
    else:
        found = found.filter(_open_to_player(member))
    found = found.filter(*(_matching(member, question.texts, x) for x in words))
    return found.values("kind", "record", "leads_to", "title", name=F("character__name"))


def _texts(question: Question, records: list[UUID]) -> dict[UUID, list[str]]:
    """Each record's own text, and those of its notes and messages that match."""
    texts = question.texts.filter(record__in=records).exclude(part=Part.NAME).exclude(text="")
    matching = texts.filter(reduce(or_, map(_has, question.words)))
    texts = texts.filter(Q(added_at=None) | Q(source__in=matching.values("source")))
    texts = texts.order_by(F("added_at").asc(nulls_first=True), "part", "text")
    found = defaultdict(list)
    for record, text in texts.values_list("record", "text"):
        found[record].append(text)
    return found


def _found(question: Question, rows: list[dict[str, Any]]) -> list[Found]:
    if not rows:
        return []
    member = question.member
    texts = _texts(question, [x["record"] for x in rows])
    ids = [x["record"] for x in rows if x["kind"] == Kind.BOON]
    boons = with_parties(Boon.objects.known_to(member).filter(pk__in=ids)) if ids else []
    sentences = {x.pk: sentence(member, x) for x in boons}
    found = []
    for row in rows:
        names = " · ".join(filter(None, (row["name"], row["title"])))
        title = sentences.get(row["record"]) or names or str(Kind(row["kind"]).label)
        excerpt = _around(" · ".join(texts[row["record"]]), question.words)
        found.append(Found(row["kind"], row["leads_to"], title, *excerpt))
    return found


def results(question: Question, rows: Iterable[dict[str, Any]], first: bool) -> list[Found]:
    """The `first` page begins with the characters of that name, however long ago they were made."""
    member = question.member
    words = question.words
    found = _found(question, list(rows))
    if not (first and words):
        return found
    named = Character.objects.visible_to(member).filter(rewrite_of=None).search(" ".join(words))
    named = named.exclude(status=Status.WITHDRAWN).only(*PUBLIC_FIELDS)[:MAX_NAMED]
    leading = {
        x.id: Found(Kind.CHARACTER, x.id, x.name, *_around(x.public_notes, words))
        for x in (character.public for character in named)
    }
    return [
        *leading.values(),
        *(x for x in found if x.kind != Kind.CHARACTER or x.id not in leading),
    ]
