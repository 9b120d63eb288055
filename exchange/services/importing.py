"""Bringing a file in: read it, plan, and write all of the plan or none."""

from base64 import b64decode
from collections.abc import Callable
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Entry, Kind
from characters.services import journal
from characters.services.awards import OPENING_XP, award_entry
from characters.services.portraits import checked, set_portrait
from characters.services.sheets import FIELDS, open_sheet
from chronicles.core.errors import Conflict
from chronicles.core.services import log, service
from chronicles.models import Member, Role
from disciplines.models import Draft
from exchange import formats
from exchange.models import Import
from exchange.queries.history import reason_for
from exchange.queries.plan import Plan, Step, Verdict
from exchange.queries.planner import Planner
from exchange.reading.cells import tidy
from exchange.reading.limits import Unreadable
from exchange.reading.values import Choices, Line, Reading
from exchange.services.archive.load import load_chronicle
from story.models import Boon
from story.services.boons import bring_in_boons
from story.services.groups import join_named
from story.services.standing import set_standing

Progress = Callable[[int, int], None]  # steps done, and steps in all
BATCH = 2000  # entries held in memory at once
WAITS = timedelta(days=1)
GIVEN = (*FIELDS, "status", "provisional", "names", "trackers")


def start_reading(member: Member, choices: Choices) -> Reading:
    zone, own = member.chronicle.zone, not member.is_storyteller
    return Reading(member.rules, zone, choices, own=own, whole=member.is_admin)


def preview(member: Member, content: bytes, reading: Reading) -> Plan:
    if not formats.read(content, reading).archive:
        return Planner(member, reading).made()
    with transaction.atomic():  # only the database can say whether a whole chronicle will load
        plan = load_chronicle(member, reading)
        transaction.set_rollback(True)
    member.chronicle.refresh_from_db()
    return plan


def import_file(
    member: Member, name: str, content: bytes, reading: Reading, progress: Progress | None = None
) -> tuple[Import, Plan]:
    """The file is read before the lock is taken, so that a slow one holds nobody up."""
    return _bring_in(member, name, formats.read(content, reading), progress)


def import_held(member: Member, held: Import, reading: Reading) -> None:
    """The finished record keeps the held one's id, which makes a double tap harmless."""
    _bring_in(member, held.name, formats.read(bytes(held.content), reading), None, held.pk)


@service(Role.PLAYER)
def _bring_in(
    member: Member, name: str, reading: Reading, progress: Progress | None, id: UUID | None = None
) -> tuple[Import, Plan]:
    if id and not Import.objects.waiting_for(member).filter(pk=id).exists():
        raise Conflict(_("This file is no longer waiting to be imported."))
    if reading.archive:
        plan = load_chronicle(member, reading)
    else:
        plan = Planner(member, reading).made()
        _carry_out(member, plan, progress)
    Import.objects.waiting_for(member).delete()
    record = _record(member, name)
    record.pk = id or record.pk
    record.done, record.format, record.warnings = True, reading.format, reading.warnings
    record.new_characters, record.new_entries = plan.new_characters, plan.new_entries
    record.save()
    text = _("imported %(name)s (new characters: %(characters)d, XP entries: %(entries)d)")
    log(member, text, name=record.name, characters=plan.new_characters, entries=plan.new_entries)
    return record, plan


def _record(member: Member, name: str) -> Import:
    name = tidy(name.encode(errors="replace").decode())[:255]
    draft = not member.is_storyteller
    return Import(chronicle_id=member.chronicle_id, by=member, name=name, as_draft=draft)


def _carry_out(member: Member, plan: Plan, progress: Progress | None) -> None:
    Member.objects.bulk_create(plan.new_players, batch_size=500)
    waiting: list[Entry] = []
    for done, step in enumerate(plan.steps, 1):
        _write_sheet(member, step)
        for line in step.lines:
            waiting.append(_entry(member, step.character, line))
            if len(waiting) == BATCH:
                journal.write(member.rules, *waiting)
                waiting.clear()
        if progress:
            progress(done, len(plan.steps))
    journal.write(member.rules, *waiting)
    _write_court(member, plan)


def _write_court(member: Member, plan: Plan) -> None:
    if plan.groups:
        join_named(member, {k: [x.character.pk for x in steps] for k, steps in plan.groups.items()})
    for step in plan.standings:
        if read := step.incoming:
            why = _("Imported")
            status, titles = read.court_status, read.titles
            step.character = set_standing(member, step.character, status, titles, why, override=why)
    bring_in_boons(
        member,
        [
            Boon(
                creditor=x.creditor.character,
                debtor=x.debtor.character,
                level=x.read.level,
                reason=x.read.reason,
                created_at=x.read.at or timezone.now(),
                fingerprint=fingerprint,
            )
            for fingerprint, x in plan.boons.items()
        ],
    )


def _entry(member: Member, character: Character, line: Line) -> Entry:
    fields: dict[str, Any] = {"effective_at": line.at or timezone.now()}
    opening = character.provisional or character.is_unapproved or line.forward
    if line.reverses:
        fields |= {"reverses_id": line.reverses, "facts": OPENING_XP | {"mended": True}}
    elif line.kind == Kind.AWARD and not opening:  # or a file would be a way round the audit
        return award_entry(member, character, line.xp, reason_for(line), **fields)
    elif opening:
        fields["facts"] = OPENING_XP | (
            {"forward": True} if line.forward else {"source": line.source}
        )
    return journal.new_entry(member, character, line.kind, reason_for(line), xp=line.xp, **fields)


def read_portrait(text: str) -> bytes:
    try:
        return checked(b64decode(text, validate=True))
    except (ValueError, ValidationError):
        raise Unreadable(_("The portrait in this file is damaged.")) from None


def _write_sheet(member: Member, step: Step) -> None:
    character, incoming = step.character, step.incoming
    for name, text in step.texts.items():
        setattr(character, name, text)
    if step.texts and step.verdict != Verdict.NEW:
        character.save(update_fields=list(step.texts))
    if step.verdict == Verdict.NEW:
        fields = {name: getattr(character, name) for name in GIVEN}
        if incoming and character.is_dead:
            fields |= incoming.death
        step.character = open_sheet(member, character.sheet, _("Imported"), **fields)
        if incoming and incoming.portrait:
            set_portrait(member, step.character, read_portrait(incoming.portrait))
        if character.is_unapproved:
            Draft.objects.create(character=step.character)
    elif step.verdict == Verdict.REPLACED and incoming:
        character.names |= incoming.names
        character.save(update_fields=["names"])
        if changes := character.sheet.changes_to(incoming.sheet):
            entry = journal.new_entry(
                member, character, Kind.OPENING, _("Imported"), changes=changes
            )
            journal.write(member.rules, entry)


@service(Role.PLAYER)
def hold_for_preview(member: Member, name: str, content: bytes) -> Import:
    """Each member has one file waiting at the most, and none waits for long."""
    waiting = Import.objects.filter(chronicle_id=member.chronicle_id, done=False)
    (waiting.filter(by=member) | waiting.filter(created_at__lt=timezone.now() - WAITS)).delete()
    record = _record(member, name)
    record.content = content
    record.save()
    return record
