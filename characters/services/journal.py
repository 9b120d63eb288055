"""Writing to the journal and reading it back. Writers are services, so they hold the lock."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any
from uuid import UUID, uuid4

from django.core.exceptions import ValidationError
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Entry
from chronicles.core.bulk import insert
from chronicles.core.errors import Conflict, Refused
from chronicles.core.services import Overruling
from chronicles.models import Member
from rulebook.character.sheet import IDENTITY, Sheet, faults
from rulebook.learning.awards import check_not_visiting
from rulebook.rulesets.rules import Rules

SHEET_FIELDS = [*IDENTITY, "traits"]


def _origin(member: Member, character: Character) -> dict[str, Any]:
    return {"chronicle_id": member.chronicle_id, "player_id": character.player_id}


def new_entry(
    member: Member,
    character: Character,
    kind: str,
    reason: str,
    overruling: Overruling = Overruling(),  # noqa: B008 (frozen)
    **fields: Any,
) -> Entry:
    """An entry that is yet to be written."""
    return Entry(
        character=character,
        kind=kind,
        reason=reason,
        by=member,
        overruled=list(overruling.codes),
        override=overruling.reason,
        **_origin(member, character),
        **fields,
    )


def check_sheet(rules: Rules, sheet: Sheet) -> None:
    if found := dict(faults(rules, sheet)):
        raise ValidationError(found)


def refuse_visitor(character: Character) -> None:
    """It cannot be overruled, since the audit would never list that."""
    if broken := list(check_not_visiting(character.name, character.visitor)):
        raise Refused(broken)


class _Numbering:
    """Every entry gets its number here, so no way of writing can give a visitor XP."""

    def __init__(self, characters: Iterable[Character]) -> None:
        written = Entry.objects.filter(character__in={x.pk for x in characters}).order_by()
        self.last: dict[UUID, int] = dict(written.values_list("character").annotate(Max("number")))

    def next(self, character: Character, xp: int, reverses: UUID | None) -> int:
        if xp and not reverses:
            refuse_visitor(character)
        number = self.last[character.pk] = self.last.get(character.pk, 0) + 1
        return number


def write(rules: Rules, *entries: Entry) -> Sequence[Entry]:
    """Appends entries and applies their changes: the only way that a saved sheet changes."""
    numbering = _Numbering(entry.character for entry in entries)
    for entry in entries:
        character = entry.character
        entry.number = numbering.next(character, entry.xp, entry.reverses_id)
        if entry.changes:
            sheet = character.sheet.after(entry.changes)
            check_sheet(rules, sheet)
            for field in SHEET_FIELDS:
                setattr(character, field, getattr(sheet, field))
            character.save(update_fields=SHEET_FIELDS)
    return Entry.objects.bulk_create(entries, batch_size=500)


def write_many(
    member: Member, characters: Collection[Character], entries: Iterable[Iterable[dict[str, Any]]]
) -> None:
    """For an import: the fields of each character's entries. It applies no changes to a sheet."""
    numbering = _Numbering(characters)

    def rows() -> Iterator[dict[str, Any]]:
        for character, hers in zip(characters, entries, strict=True):
            shared = _origin(member, character) | {"character_id": character.pk, "by_id": member.pk}
            shared["created_at"] = shared["effective_at"] = timezone.now()
            for fields in hers:
                number = numbering.next(character, fields.get("xp", 0), fields.get("reverses_id"))
                yield {**shared, **fields, "id": uuid4(), "number": number}

    insert(Entry, rows())


def reversal(member: Member, entry: Entry, reason: str, overruling: Overruling) -> Entry:
    """The entry that takes another back, at the price that was paid."""
    if entry.reverses_id:
        raise Conflict(_("A reversal cannot be reversed. Make a new entry instead."))
    if earlier := Entry.objects.filter(reverses=entry).first():
        raise Conflict(_("Already reversed by %(who)s.") % {"who": earlier.by})
    undone = entry.character.sheet.undoing(entry.changes)
    fields = {"xp": -entry.xp, "changes": undone, "reverses": entry}
    return new_entry(member, entry.character, entry.kind, reason, overruling, **fields)
