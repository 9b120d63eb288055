"""Writing to the journal and reading it back. Writers are services, so they hold the lock."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Max
from django.utils.translation import gettext as _

from characters.models import Character, Entry
from chronicles.errors import Conflict
from chronicles.models import Member
from chronicles.writing import Overruling
from rulebook.rules import Rules
from rulebook.sheet import BLANK, IDENTITY, Changes, Sheet, faults, identity_name

SHEET_FIELDS = [*IDENTITY, "traits"]


def draft(
    member: Member,
    character: Character,
    kind: str,
    reason: str,
    overruling: Overruling = Overruling(),  # noqa: B008 (frozen)
    **fields: Any,
) -> Entry:
    """An entry that is yet to be written."""
    return Entry(
        chronicle_id=member.chronicle_id,
        character=character,
        kind=kind,
        reason=reason,
        by=member,
        player_id=character.player_id,
        overruled=list(overruling.codes),
        override=overruling.reason,
        **fields,
    )


def check_sheet(rules: Rules, sheet: Sheet) -> None:
    if found := dict(faults(rules, sheet)):
        raise ValidationError(found)


def write(rules: Rules, *entries: Entry) -> Sequence[Entry]:
    """Appends entries and applies their changes, which is the only way that a sheet changes."""
    written = Entry.objects.filter(character__in={entry.character_id for entry in entries})
    last = dict(written.order_by().values_list("character").annotate(Max("number")))
    for entry in entries:
        character = entry.character
        entry.number = last[character.pk] = last.get(character.pk, 0) + 1
        if entry.changes:
            sheet = character.sheet.after(entry.changes)
            check_sheet(rules, sheet)
            for field in SHEET_FIELDS:
                setattr(character, field, getattr(sheet, field))
            character.save(update_fields=SHEET_FIELDS)
    return Entry.objects.bulk_create(entries, batch_size=500)


def reversal(member: Member, entry: Entry, reason: str, overruling: Overruling) -> Entry:
    """The entry that takes another back, at the price that was paid."""
    if entry.reverses_id:
        raise Conflict(_("A reversal cannot be reversed. Make a new entry instead."))
    if earlier := Entry.objects.filter(reverses=entry).first():
        raise Conflict(_("Already reversed by %(who)s.") % {"who": earlier.by})
    undone = entry.character.sheet.undoing(entry.changes)
    fields = {"xp": -entry.xp, "changes": undone, "reverses": entry}
    return draft(member, entry.character, entry.kind, reason, overruling, **fields)


def replay(changes: Iterable[Changes]) -> Sheet:
    sheet = BLANK
    for change in changes:
        sheet = sheet.after(change)
    return sheet


def sheet_as_of(character: Character, moment: datetime) -> Sheet:
    entries = character.entries.filter(effective_at__lte=moment).order_by("number")
    return replay(entries.values_list("changes", flat=True))


def describe(rules: Rules, character: Character, changes: Changes) -> list[str]:
    """Changes in words: “Dominate 1 → 2”, “+ Mesmerize”."""
    lines = []
    for key, (old, new) in sorted(changes.items()):
        name = character.trait_name(rules, key)
        if key in IDENTITY:
            old, new = (identity_name(rules, key, slug) or "—" for slug in (old, new))
            lines.append(f"{name} {old} → {new}")
        elif key.startswith("power:"):
            lines.append(f"{'+' if new else '−'} {name}")
        else:
            lines.append(f"{name} {old} → {new}")
    return lines
