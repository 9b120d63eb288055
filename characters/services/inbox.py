"""Writing to members' inboxes. Call these under the lock, in the service that has the news."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta
from typing import Any
from uuid import UUID, uuid4

from django.utils import timezone, translation
from django.utils.functional import Promise
from django_stubs_ext import StrOrPromise

from characters.models import Character, News
from chronicles.core import bulk
from chronicles.models import Member
from chronicles.models.accounts import message_language

GATHERED_FOR = timedelta(seconds=20)  # before word is sent, so that what follows goes with it
KEPT_ONCE_READ = timedelta(days=90)
# By then these are past answering, and Home should stop looking them up.
STALE_AFTER = {
    News.Kind.CALL: timedelta(days=1),
    News.Kind.DEADLINE: timedelta(days=3),
    News.Kind.RSVP: timedelta(days=3),
    News.Kind.REMINDER: timedelta(days=30),
}
OF_DEADLINES = (News.Kind.DEADLINE, News.Kind.REMINDER)
# Each asks something of its reader, so even she who caused it gets it, as does a later player.
TO_DEAL_WITH = (News.Kind.DRINK, News.Kind.LESSON, News.Kind.HELP, News.Kind.BOON, News.Kind.NOTICE)


def _by_language(members: Iterable[UUID]) -> dict[str, list[UUID]]:
    accounts = Member.objects.filter(pk__in=members, user__isnull=False)
    rows = accounts.values_list("pk", "user__language", "user__browser_language")
    found = defaultdict(list)
    for pk, chosen, of_browser in rows:
        found[message_language(chosen, of_browser)].append(pk)
    return found


def tell(
    by: Member | None,
    kind: News.Kind,
    about: UUID | None = None,
    *,
    characters: Iterable[Character] = (),
    members: Iterable[UUID] = (),
    text: StrOrPromise = "",
) -> None:
    """One row for each member, and for each player of the characters. Nobody tells herself.

    A lazy `text` is stored in each reader's own language.
    """
    readers: dict[UUID, dict[str, Any]] = {pk: {"member_id": pk} for pk in members}
    for character in characters:
        if character.player_id or kind in TO_DEAL_WITH:
            readers.setdefault(character.player_id or character.pk, {"character_id": character.pk})
    due_at = timezone.now() + (timedelta(0) if kind == News.Kind.CALL else GATHERED_FOR)
    same = {"kind": kind.value, "about": about, "text": str(text), "by_id": by and by.pk}
    rows = {pk: {"id": uuid4(), "due_at": due_at, **same, **to} for pk, to in readers.items()}
    if by and (own := rows.pop(by.pk, None)) and kind in TO_DEAL_WITH:
        rows[by.pk] = own | {"due_at": None}
    if isinstance(text, Promise):
        for language, speakers in _by_language(rows).items():
            with translation.override(language):
                worded = str(text)
            for pk in speakers:
                rows[pk]["text"] = worded
    bulk.insert(News, rows.values())


def settle(about: UUID, *kinds: News.Kind) -> None:
    """It has been dealt with, so it is read for everybody."""
    News.objects.filter(about=about, kind__in=kinds).mark_read()


def reopen(about: UUID, *kinds: News.Kind) -> None:
    News.objects.filter(about=about, kind__in=kinds).update(read_at=None)


def withdraw(about: UUID, *kinds: News.Kind) -> None:
    """It is no longer so."""
    News.objects.filter(about=about, kind__in=kinds).delete()


def forget_old_news() -> None:
    for kind, age in STALE_AFTER.items():
        News.objects.filter(kind=kind, created_at__lt=timezone.now() - age).mark_read()
    News.objects.filter(read_at__lt=timezone.now() - KEPT_ONCE_READ).delete()
