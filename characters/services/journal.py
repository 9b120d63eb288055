"""Writing to the journal and reading it back. Writers are services, so they hold the lock."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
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
from rulebook.character.sheet import IDENTITY, Changes, Sheet, faults
from rulebook.learning.awards import check_not_visiting
from rulebook.rulesets.rules import Rules

SHEET_FIELDS = [*IDENTITY, "traits"]


@dataclass(frozen=True)
class NewEntry:
    """An entry that is yet to be written. An import makes too many for each to be an `Entry`."""

    by: Member
    character: Character
    kind: str
    reason: str
    overruling: Overruling = Overruling()  # noqa: RUF009 (frozen)
    xp: int = 0
    changes: Changes = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)
    effective_at: datetime | None = None  # or else when it is written
    reverses_id: UUID | None = None
    id: UUID = field(default_factory=uuid4)


def check_sheet(rules: Rules, sheet: Sheet) -> None:
    if found := dict(faults(rules, sheet)):
        raise ValidationError(found)


def refuse_visitor(character: Character) -> None:
    """It cannot be overruled, since the audit would never list that."""
    if broken := list(check_not_visiting(character.name, character.visitor)):
        raise Refused(broken)


def _last_numbers(entries: Sequence[NewEntry]) -> dict[UUID, int]:
    written = Entry.objects.filter(character__in={x.character.pk for x in entries}).order_by()
    return dict(written.values_list("character").annotate(Max("number")))


def _apply(rules: Rules, character: Character, changes: Changes) -> None:
    sheet = character.sheet.after(changes)
    if sheet != character.sheet:  # an imported character is saved with her opening sheet
        check_sheet(rules, sheet)
        for name in SHEET_FIELDS:
            setattr(character, name, getattr(sheet, name))
        character.save(update_fields=SHEET_FIELDS)


def _row(entry: NewEntry, number: int, now: datetime) -> dict[str, Any]:
    return {
        "id": entry.id,
        "created_at": now,
        "chronicle_id": entry.by.chronicle_id,
        "character_id": entry.character.id,
        "number": number,
        "kind": entry.kind,
        "xp": entry.xp,
        "changes": entry.changes,
        "reason": entry.reason,
        "facts": entry.facts,
        "overruled": list(entry.overruling.codes),
        "override": entry.overruling.reason,
        "by_id": entry.by.id,
        "player_id": entry.character.player_id,
        "effective_at": entry.effective_at or now,
        "reverses_id": entry.reverses_id,
    }


def write(rules: Rules, *entries: NewEntry) -> None:
    """Appends entries and applies their changes: the only way that a saved sheet changes."""
    last = _last_numbers(entries)
    now = timezone.now()
    rows = []
    for entry in entries:
        character = entry.character
        if entry.xp and not entry.reverses_id:
            refuse_visitor(character)
        if entry.changes:
            _apply(rules, character, entry.changes)
        number = last.get(character.id, 0) + 1
        last[character.id] = number
        rows.append(_row(entry, number, now))
    insert(Entry, rows)


def read_back(*entries: NewEntry) -> list[Entry]:
    """As they were written, in the same order."""
    found = Entry.objects.select_related("character", "by__user").in_bulk([x.id for x in entries])
    return [found[entry.id] for entry in entries]


def reversal(member: Member, entry: Entry, reason: str, overruling: Overruling) -> NewEntry:
    """The entry that takes another back, at the price that was paid."""
    if entry.reverses_id:
        raise Conflict(_("That entry undoes another, and cannot be undone. Make a new one."))
    if earlier := Entry.objects.filter(reverses=entry).first():
        raise Conflict(_("Already undone by %(who)s.") % {"who": earlier.by})
    undone = entry.character.sheet.undoing(entry.changes)
    return NewEntry(
        member,
        entry.character,
        entry.kind,
        reason,
        overruling,
        xp=-entry.xp,
        changes=undone,
        reverses_id=entry.pk,
    )
